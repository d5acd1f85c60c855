import pytest

from jeolai_core.text.facts import category_of, dislikes, usual_size


@pytest.mark.parametrize(
    ("facts", "kind", "size"),
    [
        (["I wear size 9 shoes"], "Hiking Boots", "9"),
        (["I wear size 9 shoes"], "Boot Bags", None),
        (["I wear size 9 shoes"], "Socks", None),
        (["I wear size 9 shoes"], "", None),
        (["I'm a medium"], "Jackets", "M"),
        (["I'm a medium"], "Base Layers", "M"),
        (["I'm a medium"], "Shoes", None),
        (["I wear M shirts"], "Jackets", None),
        (["I'm a 10, not a 9", "my shoe size is 9"], "Shoes", "10"),
        (["My sizes: shoes 9, jacket L"], "Boots", "9"),
        (["My sizes: shoes 9, jacket L"], "Rain Jackets", "L"),
        (["I'm a 9 in shoes and a large in jackets"], "Jackets", "L"),
        (["Change my jacket size to L", "my jacket size is M"], "Jackets", "L"),
        (["Remember that I take a nine and a half"], "Shoes", "9.5"),
        (["no, I wear a 10"], "Shoes", "10"),
        (["My waist is 32"], "Hiking Pants", "32"),
        (["I wear UK 9 shoes"], "Shoes", None),
        (["I wear size 9 shoes", "I wear size 10 running shoes"], "Running Shoes", "10"),
        (["I wear size 10 in Nike shoes"], "Shoes", None),
        (["My wife wears size 6 shoes", "Anna is a size 7", "I am 34"], "Shoes", None),
        (["I bought size 5 shoes and size S shirts"], "Shirts", None),
        (["Anna's shoe size is 6, jacket S"], "Jackets", None),
        (["I'm a 9 or 10"], "Shoes", None),
    ],
)
def test_the_usual_size(facts, kind, size):
    assert usual_size(facts, kind) == size


def test_a_size_holds_for_its_wearer_and_its_brand():
    facts = ["My mum is a small", "My kid wears size 3 shoes", "I wear size 10 in Nike"]
    assert usual_size(facts, "Jackets", wearer="mother") == "S"
    assert usual_size(facts, "Shoes", wearer="child") == "3"
    assert usual_size(facts, "Shoes", wearer="wife") is None
    assert usual_size(facts, "Shoes", "Nike Pegasus") == "10"


@pytest.mark.parametrize(
    ("facts", "things"),
    [
        (["I hate Norrvik", "I am allergic to wool"], ["norrvik", "wool"]),
        (["no down or leather for me"], ["down", "leather"]),
        (["I can't stand pink", "I don't like large logos"], ["pink", "large logos"]),
        (["I'm allergic to wool, latex and down"], ["wool", "latex", "down"]),
        (["I don't wear leather or fur"], ["leather", "fur"]),
        (["I never buy Norrvik", "I have a nickel allergy"], ["norrvik", "nickel"]),
        (["latex gives me a rash", "I'm not a fan of the colour orange"], ["latex", "orange"]),
        (["I hate wool because it itches", "I love red but not pink"], ["wool", "pink"]),
        (["I hate wool, it's so itchy", "I hate down, so nothing with feathers"], ["wool", "down"]),
        (["I hate wool but love cotton", "I'm vegan and hate fur"], ["wool", "fur"]),
        (["I love wool", "I'm allergic to wool"], ["wool"]),
        (["I like pink now", "I hate pink", "I don't hate red"], []),
        (["My wife hates red", "I used to hate blue", "I hate it"], []),
        (["I love red, but not on shoes", "I don't wear size 9 shoes"], []),
    ],
)
def test_dislikes(facts, things):
    assert dislikes(facts) == things


LASTING = {
    "size_fit": """
        I wear size 9 shoes | my shoe size is 10 now | I have wide feet | I'm a medium
        Change my jacket size to L | I'm a 10, not a 9 | My sizes: shoes 9, jacket L
        my wife is a small | fyi im a size 9 | Vợ tôi đi giày size 37 | I wear a 10 in Hoka
        can you remember that I wear a large? | My son wears size 1 shoes
    """,
    "preference": """
        I hate red | I can't stand wool | I hate Norrvik | I am allergic to wool | I'm vegan
        no down or leather for me | my favourite colour is teal | I prefer a loose fit
        my daughter loves pink | I don't wear leather | I hate the colour red | I always wear black
    """,
    "profile": """
        I live in Quận 1 | I live in Denver, Colorado | my name is Priya | I have two kids
        Could you remember that I'm left-handed? | we've moved to Bristol | call me Sam
    """,
    "feedback": "The boots I bought were too tight | my last tent leaked",
    None: """
        I like the second one | I love it | I'll take a 9 | it's a small gift for my dad
        there will be 3 of us | I have $200 | I'd like size 9 boots | I'll take a size 9
        I'm interested in size 9 boots | do I wear size 9 shoes? | can you remember my size?
        remember to add the Farbeam | save this for later | my budget is $200 | size 9 boots
        my jacket is from Norrvik | I'm 6 foot 4 | Our return window is 14 days | no thanks
        I like the boots in size 9 | change my jacket to L | I need a large | I have 3 jackets
        size 7 boots for my wife | I don't like that one | show me vegan boots | I like blue ones
        I'm a small business owner | I am happy | I like your style | for my wife a small
        a medium for me | call me a taxi | I prefer the cheaper | no more for me | I'd love a tent
        no I meant boots | I take two | I like to take two
    """,
}


def sentences(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split("|")]


@pytest.mark.parametrize("category", LASTING)
def test_only_a_lasting_fact_has_a_category(category):
    found = {each: category_of(each, False) for each in sentences(LASTING[category])}
    assert {each: got for each, got in found.items() if got != category} == {}


def test_a_seller_s_own_rule_is_a_policy():
    rules = """
        Change our return policy to 45 days | Our return window is 14 days
        No refunds on sale items | We ship to Canada | My shop's policy is cash only
        We offer free shipping over $50 | Returns are free within 30 days | We never ship on Sundays
        From now on exchanges cost $3 | note that we now give a two year warranty
    """
    others = """
        what is our return policy? | A customer wants a refund after 3 weeks | our return policy
        show me the 30 day return policy | We received a return yesterday | I want two Farbeams
        A buyer says the parcel never arrived | My customer's stove broke after a month
        draft a reply about our 30 day returns | free shipping | we need help with a refund
        my delivery is late | do not cancel the tent | we lost the match last night
    """
    assert [each for each in sentences(rules) if category_of(each, True) != "shop_policy"] == []
    assert [each for each in sentences(others) if category_of(each, True)] == []
