"""Facts by meaning among other people's, and what PostgreSQL derives from them."""

import numpy as np
import pytest

from jeolai_core import CLIENT, Settings
from jeolai_core.memory.lookup import open_lookup
from jeolai_core.memory.ranking import by_meaning, index_of
from jeolai_core.store.copying import copy_workshop
from tests.support import inside

pytestmark = pytest.mark.engine("sqlite", "postgres")

on_postgres = pytest.mark.engine("postgres")
QUERY = np.array([1, 0, 0], dtype=np.float32)


def note(facts, fact, vector=(1, 0, 0), actor="sam", role="buyer", model="small"):
    entry = facts.add(actor, role, fact, "profile", index_of(fact, "profile"))
    facts.set_vectors(model, {entry: np.array(vector, dtype=np.float32).tobytes()})
    return entry


def near(facts, actor="sam", model="small", query=QUERY):
    lookup = open_lookup(facts, actor, "buyer", model)
    return [lookup.entries[at].fact for at in by_meaning(lookup.cosines(query, {}))]


def indexed(app):
    return [row["id"] for row in inside.store(app).db.query("SELECT id FROM memory_vectors")]


def test_three_facts_are_found_among_5000_nearer_ones_of_other_actors(app):
    store = inside.store(app)
    own = {"first": (0.8, 0.6, 0), "second": (0.6, 0, 0.8), "third": (0.28, 0.96, 0)}
    for fact, vector in own.items():
        note(store.facts, f"{fact} violin", vector)
    store.db.write_many(
        "INSERT INTO memories (tenant, id, actor, role, category, fact, terms, at, embedded_by,"
        " vector) VALUES (?, ?, ?, 'buyer', 'profile', 'violin', 'violin', 0, 'small', ?)",
        [(store.tenant, f"m-{n}", f"sam{n % 10}", QUERY.tobytes()) for n in range(5_000)],
    )
    assert all(near(store.facts, f"sam{n}") for n in range(10))
    assert near(store.facts) == [f"{fact} violin" for fact in own]
    holders = open_lookup(store.facts, "sam", "buyer", None).holders({"violin"})
    assert sorted(holders["violin"]) == [0, 1, 2]


def test_vectors_of_two_widths_are_never_compared(app):
    facts = inside.store(app).facts
    old, wide = note(facts, "old"), np.array([0, 0, 0, 1], dtype=np.float32)
    note(facts, "new", wide, model="large")
    assert (near(facts), near(facts, model="large", query=wide)) == (["old"], ["new"])
    assert [e.id for e in open_lookup(facts, "sam", "buyer", "large").unembedded()] == [old.id]
    facts.set_vectors("large", {old: wide.tobytes()})
    assert near(facts, model="large", query=wide) == ["new", "old"]


def test_long_words_and_tsquery_syntax_are_only_text(shop):
    long = "ж" * 1_500
    shop.tell(f"I play {long} violin")
    shop.tell("I wear size 10.5 shoes at 7:30")
    assert shop.search(long) == shop.search("violin:* & !(' <-> \\") == [f"I play {long} violin"]
    assert shop.search("7:30") == shop.search("10.5") == ["I wear size 10.5 shoes at 7:30"]


@on_postgres
def test_a_deleted_or_superseded_fact_leaves_no_index_row(app):
    app.new_session(CLIENT, "sam")
    facts = inside.store(app).facts
    told = ("violin", "red and blue", "red", "kept")
    deleted, reworded, replaced, kept = (note(facts, fact) for fact in told)
    assert len(near(facts)) == len(indexed(app)) == 4
    app.memories.forget(CLIENT, deleted.id)
    facts.supersede_in_part(reworded.id, kept.id, "blue", "blue")
    facts.supersede(replaced.id, kept.id)
    assert indexed(app) == [kept.id]
    holders = open_lookup(facts, "sam", "buyer", None).holders({"violin", "red", "blue"})
    assert list(holders) == ["blue"]


@on_postgres
def test_pgvector_fills_itself_from_the_columns_that_sqlite_has(app):
    store = inside.store(app)
    entry = note(store.facts, "violin")
    assert indexed(app) == []
    assert open_lookup(store.facts, "sam", "buyer", "small").unembedded() == []
    assert (near(store.facts), indexed(app)) == (["violin"], [entry.id])


@on_postgres
def test_a_copied_workshop_finds_its_facts_and_products(open_shop, database_url, tmp_path):
    def answers(shop):
        facts, tents = inside.store(shop.app).facts, shop.app.products("tents")
        return shop.search("footwear"), near(facts), [each.sku for each in tents]

    shop = open_shop(database_url=None)
    shop.tell("I wear size 42 shoes", "size_fit")
    note(inside.store(shop.app).facts, "violin")
    before = answers(shop)
    shop.app.close()
    copy_workshop(Settings(home=tmp_path), database_url)
    moved = open_shop(data_dir=tmp_path / "elsewhere")
    assert inside.store(moved.app).db.engine == "postgres"
    assert all(before) and answers(moved) == before
