"""The form in which the instructor says what an uploaded file's columns mean."""

from collections.abc import Mapping, Sequence
from typing import get_args

import streamlit as st
import yaml

from jeolai_core.policy.schema import CatalogMapping, Meaning

ENCODINGS = (
    *("utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp1257", "cp1258", "cp874", "cp932", "cp949", "gb18030", "big5", "koi8-r", "mac-roman"),
)
FIELDS_IN_A_ROW = 4


def chosen_mapping(file_id: str) -> CatalogMapping | None:
    chosen: Mapping[str, CatalogMapping] = st.session_state.get("room_mapping", {})
    return chosen.get(file_id)


def show_mapping(
    file_id: str, mapping: CatalogMapping, titles: Sequence[str], found: Mapping[str, str]
) -> None:
    """An empty field shows the column that was `found`. If none was, the form starts open."""
    options = list(dict.fromkeys(titles))
    key = f"room_mapping/{file_id}/{hash(frozenset(options))}"
    is_open = not found or chosen_mapping(file_id) is not None
    with st.expander("Columns and encoding", expanded=is_open), st.form(key, border=False):
        encodings = list(dict.fromkeys(filter(None, [*ENCODINGS, mapping.encoding])))
        left, middle, right = st.columns([2, 1, 1], vertical_alignment="bottom")
        ignored = [title for title in mapping.ignore if title in options]
        ignore = left.multiselect("Ignore", options, ignored, key=f"{key}/ignore")
        index = _index(encodings, mapping.encoding)
        encoding = middle.selectbox("Encoding", encodings, index, key=f"{key}/encoding")
        is_sent = right.form_submit_button("Read again")
        columns = {}
        for number, meaning in enumerate(get_args(Meaning)):
            if number % FIELDS_IN_A_ROW == 0:
                cells = st.columns(FIELDS_IN_A_ROW)
            columns[meaning] = cells[number % FIELDS_IN_A_ROW].selectbox(
                meaning,
                options,
                _index(options, mapping.columns.get(meaning)),
                placeholder=found.get(meaning, " "),
                key=f"{key}/{meaning}",
            )
    if is_sent:
        named = {meaning: title for meaning, title in columns.items() if title}
        chosen = CatalogMapping(columns=named, ignore=tuple(ignore), encoding=encoding)
        st.session_state.room_mapping = {file_id: chosen}
        st.rerun()


def _index(options: list[str], chosen: str | None) -> int | None:
    return options.index(chosen) if chosen in options else None


def show_policy_lines(mapping: CatalogMapping) -> None:
    st.caption("To read this shop's files like this from now on, keep these lines in policy.yaml:")
    said = mapping.model_dump(mode="json", exclude_defaults=True)
    st.code(yaml.safe_dump({"catalog": said}, allow_unicode=True, sort_keys=False), "yaml")
