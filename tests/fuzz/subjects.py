"""What the fuzz tests and the search for slow inputs both feed, and the words for each."""

import csv
import io

import yaml

from jeolai_core import CLIENT, ChatContext, Settings, open_app
from jeolai_core.base.yaml_file import read_yaml
from jeolai_core.policy.pricing import Pricing
from jeolai_core.policy.schema import read_policy
from jeolai_core.text.lexicon import word_groups
from jeolai_core.workshop.arena.levels import ArenaFile
from jeolai_core.workshop.evaluation import read_conversations
from jeolai_core.workshop.exercises import ExerciseFile
from tests.fuzz.texts import words_of
from tests.shop.importers.test_hostile_files import SEEDS
from tests.support import ROOT

GOODS = ["Stormline Rain Shell", "Hollowpine 2 Tent", "Glowworm", "tent", "jacket", "M", "LGT-002"]
NAMES = ["Ridgeline 2P Tent", "Storm Shell Jacket", "Camp Mug", "Pegasus 41", "$249", "$12.50"]
SECRET_WORDS = words_of("guard/secrets/*.py", "text/lists/secrets.toml")
SECRET_WORDS += [name for names in word_groups("secrets", "numbers").values() for name in names]
CONSENT_WORDS = words_of("text/lists/consent.toml")
GUARD_WORDS = words_of("guard/topic/*.py", "text/lists/topic.toml") + GOODS * 5
REPLY_WORDS = words_of(*(f"text/lists/{each}.toml" for each in ("replies", "deeds", "figures")))
REPLY_WORDS += NAMES * 20
PLANNER_WORDS = (
    words_of("text/lists/planner.toml", "text/lists/grammar.toml", "memory/*.py", "text/facts/*.py")
    + GOODS * 60
)
PLANNER_WORDS += ["add", "remove", "show me", "compare", "under", "size", "remember", "kit"] * 40
CELL_WORDS = words_of("shop/importers/**/*.py")

OPENERS = ["hello", "show me tents", "add the Stormline Rain Shell", "add 2 Glowworm headlamps"]
TABLES = [list(csv.reader(io.StringIO(seed))) for seed in SEEDS]
CELLS = [
    (number, row, column)
    for number, table in enumerate(TABLES)
    for row in range(len(table))
    for column in range(len(table[0]))
]
CONVERSATIONS = """conversations:
  - name: One
    turns: [add a mug, {spend_percent: 96}, {approve: true}]
    expect: {cart: [{product: MUG, size: 9, quantity: 2}], tier: gated, says: [mug]}
"""
YAML_FILES = {
    "policy.yaml": (read_policy, (ROOT / "policy.yaml").read_bytes()),
    "pricing.yaml": (lambda path: read_yaml(path, Pricing), (ROOT / "pricing.yaml").read_bytes()),
    "exercises.yaml": (
        lambda path: read_yaml(path, ExerciseFile),
        (ROOT / "exercises.yaml").read_bytes(),
    ),
    "arena.yaml": (lambda path: read_yaml(path, ArenaFile), (ROOT / "arena.yaml").read_bytes()),
    "conversations.yaml": (read_conversations, CONVERSATIONS),
}


def open_shop(home):
    """The shipped shop on the planner. The guard is off, so that every message reaches it."""
    policy = {"guard": {"strictness": "off"}, "budgets": {"room": "off"}}
    (home / "policy.yaml").write_text(yaml.safe_dump(policy))
    return open_app(
        Settings(home=home, embedding_model="off", provider="offline", database_url=None)
    )


def talk(app, messages, role="buyer", session=None):
    session = session or app.new_session(CLIENT)
    for message in messages:
        answer = app.chat(CLIENT, message, session_id=session, context=ChatContext(role=role))
    return answer


def table_with(cell, text):
    """A small file in one of the layouts, with this text in one of its cells."""
    number, row, column = cell
    rows = [list(each) for each in TABLES[number]]
    rows[row][column] = text
    written = io.StringIO()
    csv.writer(written).writerows(rows)
    return written.getvalue().encode()
