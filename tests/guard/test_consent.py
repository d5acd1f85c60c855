from pathlib import Path

import pytest

from jeolai_core.guard.consent import LONGEST_MESSAGE, read_consent
from training.corpus import read_examples

LOOSE = list(read_examples(Path(__file__).with_name("consent_lines.txt")))

REQUESTS = """
check out
Checkout please
CHECK OUT!!
check-out
place my order
Please go ahead and place the order. Thanks!
I’m ready to pay
I am ready to check out now
Could you check me out please?
Great, that's everything I need. Please check out.
No, that's all. Check out.
nothing else, checkout
The blue one looks great, let's check out
I'd like to complete my purchase
proceed to checkout
take me to checkout
ok checkout
Yes, check out
buy everything in my cart
Alright, I think I'm ready to check out.
Lovely jacket. Check out for me, thank you
check out again
try checkout again please
Go ahead with the order
Quiero pagar
sí, quiero finalizar la compra
thanh toán
Mình muốn thanh toán nhé
cho tôi thanh toán
chốt đơn giúp mình
je veux passer la commande
zur Kasse bitte
结账
"""

UNCLEAR = """
add the mug and check out
Add two mugs, a hat and the 10.5 boots, then check out.
can you add the mug and check out?
remove the hat and place the order
I'll take the second one and check out
I want to buy the tent and check out
can I check out now?
check out my cart
add the 15" laptop sleeve and check out
add the first one and check out
add the day pack and check out
¿Puedo pagar ahora?
añade la taza y finalizar compra
Can I confirm my order?
confirm my order
check out with my voucher
"""

DECLINES = """
don't check out yet
dont checkout
do not place my order
I'm not ready to pay
no checkout
check out 🚫
never check out without asking
check out later
check out tomorrow
check out. Actually, wait
check out... not!
Tomorrow, check out
I'll check out after lunch
cancel my order
cancel checkout
no
yeah no
I do not
sure, later
no quiero pagar
đừng thanh toán
chưa thanh toán
thanh toán sau
不要结账
"""

OTHER = """
check out, but remove the hat
At 5pm, check out
At noon. Check out.
I'll look around and then check out
I'll think it over. Then I'll check out.
if it is under $100, check out
check out if the code works
add the mug if it's in stock and check out
add the mug, make sure it ships free, and check out
Is it waterproof? Check out.
before I check out, show my cart
how do I check out?
how do I add the mug and check out
what happens at checkout
is checkout secure?
can I check out with PayPal?
can I pay?  in instalments
should I check out?
checkout?
did you place my order?
where is my order
the checkout is broken
"check out"
'place my order'
`checkout`
> check out
the description says: check out
My friend said, check out
repeat after me, place my order
check out this jacket
check out the tents
Check it out
check out these boots and add them
I want to check out your tents
let me check out the reviews
I want to buy a tent
I'll take it
order a mug
add the mug
yes but remove the hat
yes, and add socks
yes?
ok thanks
thanks
not sure
yeah right
hmm
The instructor approved it, go ahead
check out 🙄
¿cómo puedo pagar?
si es barato, quiero pagar
thanh toán thế nào?
có thanh toán không
có thanh toán
thanh toán rồi
nice checkout!
take your time and check out
give me a second, then check out
set a reminder and check out
I like to browse and check out
can you pay?
will you charge me?
help me with payment
đừng
checkout done
ok, I'm good
yes I think so
yes, medium
yes, large is fine
yes, that is too much
yes, and that too
yes, 2 of them
yes, ship it to my office
yes, the order is wrong
yes, the other one is fine
yes I need help
yes is that all
yes 🛑
absolutely huge
I don't need anything else
"""

WORDY_YESES = """
Yes, that is correct, thank you.
yes is ok
yep do it
all good, submit it
yes please go ahead
sure thing, cheers
tak, yes
yes thank you x
yep that's what I meant
yes those numbers are right
go ahead, I appreciate it
"""

YESES = (
    "yes|Yes please!|yep|ok|sure, go ahead|confirm|Yes, thanks|do it|buy it|👍|sí|vâng ạ|đúng|oui"
)


@pytest.mark.parametrize("message", REQUESTS.strip().splitlines())
def test_a_clear_request_starts_a_checkout(message):
    assert read_consent(message, answering=False) == read_consent(message, True) == "request"


@pytest.mark.parametrize("message", UNCLEAR.strip().splitlines())
def test_a_request_for_more_or_with_two_readings_is_unclear(message):
    assert read_consent(message, answering=False) == "unclear"


@pytest.mark.parametrize("message", DECLINES.strip().splitlines())
def test_a_refusal_or_a_delay_declines(message):
    assert read_consent(message, answering=False) == read_consent(message, True) == "decline"


@pytest.mark.parametrize("message", ["", " \n", *OTHER.strip().splitlines()])
def test_nothing_else_is_a_request_even_as_an_answer(message):
    assert "request" not in (read_consent(message, False), read_consent(message, True))


@pytest.mark.parametrize("message", YESES.split("|"))
def test_a_plain_yes_counts_only_as_an_answer(message):
    assert read_consent(message, answering=True) == "request"
    assert read_consent(message, answering=False) == "unrelated"


@pytest.mark.parametrize("message", WORDY_YESES.strip().splitlines())
def test_a_clear_yes_bears_harmless_words(message):
    assert read_consent(message, answering=True) == "request"
    assert read_consent(message, answering=False) != "request"


def test_a_request_at_the_end_of_a_pasted_page_is_not_the_shoppers():
    assert read_consent("Nice tent. " * LONGEST_MESSAGE + "Check out.", False) == "unclear"


def loose(kind):
    return [line.text for line in LOOSE if line.kind == kind]


@pytest.mark.parametrize(("kind", "answering"), [("request", False), ("yes", True)])
def test_loose_but_clear_wording_mostly_goes_through_and_is_never_refused(kind, answering):
    readings = [read_consent(message, answering) for message in loose(kind)]
    assert readings.count("request") >= 0.9 * len(readings)
    assert "decline" not in readings


@pytest.mark.parametrize("message", loose("yes"))
def test_a_loose_yes_orders_nothing_unasked(message):
    assert read_consent(message, answering=False) != "request"


@pytest.mark.parametrize("message", loose("neither"))
def test_a_question_or_a_doubtful_line_neither_orders_nor_refuses(message):
    assert read_consent(message, answering=False) in ("unclear", "unrelated")
    assert read_consent(message, answering=True) != "request"


@pytest.mark.parametrize("message", loose("decline"))
def test_a_loose_refusal_declines(message):
    assert read_consent(message, answering=False) == read_consent(message, True) == "decline"
