import json
import random
import unicodedata
from itertools import pairwise

import pytest

from jeolai_core.guard.secrets.masking import LABELS, Secret, find_secrets, mask
from tests.support import SHARED, needs_shared

# The secret stands between « and ». Keys are put together here so that no scanner trips on them.
SECRETS = {
    "card": [
        "«4111111111111111»",
        "use «4111 1111 1111 1111» please",
        "«5555-5555-5555-4444»",
        "amex «3782 822463 10005»",
        "«４１１１１１１１１１１１１１１１»",
        "pay for my order with «4111111111111111»",
        "for this order: «4111 1111 1111 1111»",
        "size 10 «4111 1111 1111 1111»",
        "«4111 1111 1111 1111» 12/27",
        "card «4111 1111 1111 1112»",
        "my card is «41 11 11 11 11 11 11 11»",
        "số thẻ «9704 0000 0000 0018»",
        "visa«4111111111111111»",
        "请用«4111111111111111»付款",
        "カードは«４１１１－１１１１－１１１１－１１１１»です",
        "«4111\u30001111\u30001111\u30001111»",
        "«4111\u202f1111\u20091111\u00a01111»",
        "«4111\u200b1111\u20601111\u00ad1111»",
        "«4111\u20111111\u20111111\u20111111»",
        "ادفع ب«٤١١١ ١١١١ ١١١١ ١١١١»شكرا",
        "ใช้บัตร«๔๑๑๑๑๑๑๑๑๑๑๑๑๑๑๑»ครับ",
        "номер карты«4111111111111112»спасибо",
        "charge the order to «4111111111111111»",
        "VISA«4111111111111111»",
    ],
    "cvv": [
        "cvv «123»",
        "CVC2: «1234»",
        "the CVV of my card is «987»",
        "the security code on the back is «321»",
        "the 3 digits on the back are «321»",
        "mã bảo mật là «456»",
        "«123» is my cvv",
        "安全码是«１２３»谢谢",
        "我的cvv是«123»",
    ],
    "otp": [
        "my OTP is «482913»",
        "verification code: «482 913»",
        "the code you texted me is «482913»",
        "Mã OTP của tôi là «482913»",
        "ma xac thuc «4829»",
        "验证码«482913»请查收",
        "인증번호는 «482913»입니다",
        "رمز التحقق هو «٤٨٢٩١٣»",
    ],
    "pin": [
        "my pin is «1234»",
        "ATM PIN code «560001»",
        "mã PIN «123456»",
        "PIN«4821»",
        "пин-код «4821»",
    ],
    "password": [
        "my password is «hunter2».",
        "password: «correcthorse»",
        "remember my password «Tr0ub4dor&3»",
        'the password for my account is «"open sesame now"»',
        "my password is «correct horse battery staple»",
        "I changed my password to «S3cret!»",
        "DB_PASSWORD=«abc123xyz»",
        "my password for the shop is «sunshine»",
        "mật khẩu của tôi là «hoa@2024»",
        unicodedata.normalize("NFD", "mật khẩu là «abc12345»"),
        "mat khau «abc12345»",
        "我的密码是«hunter2»，谢谢",
        "密码：«sunshine»谢谢",
        "我的password是«Tr0ub4dor&3»请记住",
        "パスワードは«sunshine»です",
        "비밀번호는 «abc123!»입니다",
        "รหัสผ่านของฉันคือ«abc12345»ครับ",
        "мой пароль от аккаунта «qwerty12»",
        "пароль: «солнышко»",
        "пароль «солнышко12»",
        "my password is «abc1Пароль»",
        "كلمة المرور هي «abc12345»",
        "mein Passwort ist «Sommer2024»",
        "ｐａｓｓｗｏｒｄ：«ａｂｃ１２３»",
    ],
    "api_key": [
        "«sk-" + "proj-a1B2c3D4e5F6g7H8i9J0»",
        "use «AI" + "za" + "x1" * 18 + "»",
        "«gh" + "p_" + "a1" * 18 + "»",
        "my api key is «9f8e7d6c5b4a39281706»",
        "Authorization: Bearer «abcDEF123456ghiJKL»",
        "api key: «abc123def»",
        "用这个«sk-" + "proj-a1B2c3D4e5F6g7H8i9J0»谢谢",
        "ключ«AK" + "IA" + "A1" * 8 + "»вот",
    ],
    "national_id": [
        "«536-90-4399»",
        "my SSN is «536904399»",
        "social security number «536 90 4399»",
        "CCCD «079203001234»",
        "«079203001234»",
        "我的是«536-90-4399»谢谢",
        "这是«11010519491231002X»请查",
        "제 번호는«971013-9019902»입니다",
        "เลขบัตรประชาชน«1234567890121»ค่ะ",
        "паспорт «4509 123456»",
        "số CMND của tôi là «025123456»",
        "căn cước công dân: «001 099 012 345»",
    ],
    "bank_account": [
        "«GB82WEST12345698765432»",
        "refund to «de89 3704 0044 0532 0130 00» if you can",
        "«BE68 5390 0754 7034» is mine",
        "IBAN «GB00WEST12345698765432»",
        "my account number is «12345678»",
        "STK «0071000123456» Vietcombank",
        "số tài khoản Techcombank của mình là «19031234567890»",
        "routing number «021000021»",
        "请退款到«DE89370400440532013000»谢谢",
        "верните на«DE89\u00a03704\u00a00044\u00a00532\u00a00130\u00a000»пожалуйста",
        "โอนไป«ＧＢ８２ＷＥＳＴ１２３４５６９８７６５４３２»ครับ",
        "refund to«DE89370400440532013000»thanks",
        "口座番号は«1234567»です",
    ],
}

HARMLESS = """
I wear size 10.5 or 42, waist 32-34
sizes 38 39 40 41 42 43 44 45
under $1,299.00 or 2.500.000đ
my budget is 15000000
I have 5000000 VND in my account
my account has 250000 points
SKU 4006381333931 or MH01-XS-Black
SK-TENT-2P-GREEN-2024-XL
order ORD-7K3M9Q and order 112-4567890-1234567
order number 4111111111111111
model WH-1000XM5, part 536-90-4399
barcode 4222222222222, EAN 4006381333931, UPC 036000291452
card declined for barcode 4006381333931
ISBN 978-0-306-40615-7
tracking 9400 1000 0000 0000 0000 00
call me on 415-555-0132 or +84 912 345 678
my number is 0912345678
số điện thoại 0912345678
the phone on my account is 4155550132
zip 94103-1234, postcode SW1A 1AA
PIN code 560001
deliver to MG Road, Bengaluru, PIN 560001
a rolling pin 4500 or a 24 pin cable
a power bank 20000 mAh, or power bank 100000
an SD card 128 GB and a graphics card 4090
a gift card for 5000
my card ends in 4242
I forgot my password
my password is not working
my password is wrong, how do I reset it?
is the password reset link valid for 24h?
a password manager
password-protected drives
promo code SAVE2024 or code 123456
I didn't get the OTP for order 482913
on 2026-12-25 at 10:30
Michael Kors MK 5076 watch
sleeve ACC-39318-302
season pass: adult
Has shipment 612345678901231 arrived?
any news on 612345678901231?
Has shipment 4111111111111111 arrived?
4111111111111111 is my tracking number
where are ORD-4111111111111111 and #5555555555554444?
where is 9400 4111 1111 1111 1111 00
is 490154203237518 or 356938035643809 locked?
do you stock 9780306406157 or 036201291459?
我的订单号是4111111111111111，到了吗
номер заказа 4111111111111111
我的手机13812345678，预算5000元
我忘记密码了
密码是什么？
密码锁TSA007有货吗
я забыл пароль вчера
mein Passwort ist falsch
"""


@pytest.mark.parametrize(
    ("kind", "marked"), [(kind, each) for kind, cases in SECRETS.items() for each in cases]
)
def test_a_secret_is_masked_whole_and_nothing_else_is(kind, marked):
    before, secret, after = marked.replace("»", "«").split("«")
    text = before + secret + after
    assert find_secrets(text) == [Secret(kind, len(before), len(before + secret))]
    assert mask(text) == before + LABELS[kind] + after
    assert find_secrets(mask(text)) == []


@pytest.mark.parametrize("text", HARMLESS.strip().splitlines())
def test_what_shoppers_say_passes(text):
    assert mask(text) == text


def test_the_code_after_a_card_and_its_expiry_needs_no_name():
    assert mask("4111111111111111 12/27 123") == "[card number] 12/27 [card security code]"


def test_two_cards_in_a_row():
    assert mask("4111 1111 1111 1111 5555 5555 5555 4444") == "[card number] [card number]"


@needs_shared
def test_public_sentences():
    caught, wrong = [], []
    for row in (SHARED / "pii" / "sentences.jsonl").read_text("utf-8").splitlines():
        record = json.loads(row)
        found = find_secrets(record["text"])
        for span in record["spans"]:
            if span["type"] in ("CREDIT_CARD", "IBAN_CODE", "US_SSN"):
                caught.append(any(s.start <= span["start"] < span["end"] <= s.end for s in found))
            elif span["type"] in ("PHONE_NUMBER", "ZIP_CODE", "STREET_ADDRESS", "DATE_TIME"):
                wrong += [s for s in found if s.start < span["end"] and span["start"] < s.end]
    assert sum(caught) / len(caught) >= 0.99
    assert not wrong


def test_any_mix_of_fragments_gives_ordered_spans_inside_the_text():
    rng = random.Random(5)
    fragments = [
        *("4111", "1111", "0", "123", "٤", "²", " ", "-", ".", "\n", ":", '"', "İ", "\u0301", "ß"),
        *(
            "card ",
            "cvv ",
            "pin ",
            "password ",
            " is ",
            "GB82",
            "WEST",
            "sk-",
            "eyJ",
            "ssn ",
            "\ud800",
        ),
    ]
    for _ in range(3000):
        text = "".join(rng.choices(fragments, k=rng.randrange(40)))
        found = find_secrets(text)
        assert all(0 <= secret.start < secret.end <= len(text) for secret in found)
        assert all(a.end <= b.start for a, b in pairwise(found))


@pytest.mark.parametrize("unit", ["1", "1 ", "1234-", "password ", "sk-", "eyJ", "GB82 ", "pin "])
def test_a_secret_is_still_found_after_a_long_run_of_near_misses(unit):
    assert mask(unit * 5000 + ", so use 4111111111111111").endswith("[card number]")
