"""One turn of the agent. The model proposes, and this code decides."""

from jeolai_core import guard
from jeolai_core.base.messages import Message
from jeolai_core.base.records import Control, Step
from jeolai_core.guard.grounding.check import Grounding
from jeolai_core.memory import UserMemory
from jeolai_core.models.client import INTERRUPTED, ModelClient
from jeolai_core.models.conversation import Conversation
from jeolai_core.policy.budget import SessionBudget
from jeolai_core.shop.configuration import Configuration
from jeolai_core.store.requests import Turn
from jeolai_core.tools.checkout_consent import CheckoutConsent
from jeolai_core.tools.gate import Gate
from jeolai_core.tools.write_ahead import WriteAheadLog


def run_turn(
    turn: Turn,
    config: Configuration,
    memory: UserMemory,
    budget: SessionBudget,
    model: ModelClient,
    tools: Gate,
    consent: CheckoutConsent,
    grounding: Grounding,
) -> None:
    turn.begin()
    consent.read(turn.message)  # notes, for the gate, whether the shopper asks to check out
    if not guard.check(turn, config.guard):  # off topic: no model is called, so it is free
        return _reject(turn, consent, config.policy.guard.rejection)

    conversation = Conversation.load(turn, config.policy.limits)
    tools.load(conversation)  # so that a retried turn repeats no write
    facts = memory.recall(turn.message)
    grounding.add_sources(conversation.messages, facts)
    tier = budget.tier()
    prompt = model.prompt(facts, tools.offered(tier), consent.is_answer)

    steps = 0
    while steps < tier.rules.policy.limits.steps:
        with model.place_in_queue(budget):  # only a paid call has to wait
            with turn.transaction():
                tier = budget.tier(lock=True)  # so that two calls cannot both take the last cent
                call = model.plan(tier, prompt, conversation)  # the best call that fits
                reservation = budget.reserve(call.quote)  # its worst case, if it is paid for
            if call.refusal:
                return _refuse(turn, consent, call.refusal)
            reply = INTERRUPTED  # what is billed if `generate` raises: the whole reservation
            try:
                reply = model.generate(call, on_text=grounding.stream)  # checked as it arrives
            finally:
                budget.settle(reservation, call.cost(reply), call.step(reply))

        if reply.fault:
            grounding.withdraw()
            model.retry_or_fail(call, reply.fault)  # waits, falls back to the planner, or raises
            continue

        steps += 1
        message = grounding.check(reply.message)  # without any sentence whose figure has no source
        if not message.calls:
            if reply.truncated:
                _note_output_cap(turn)
            return _answer(turn, consent, grounding, conversation, message)

        write_ahead = WriteAheadLog(turn, conversation, message)  # a crash runs no write twice
        for tool_call in message.calls:
            tools.run(tool_call, write_ahead)  # allowlist, arguments, repeats, consent, approval
        results = write_ahead.save_to_history()
        grounding.add_sources([results])

    message = _note_step_limit(turn, tier.rules.policy.limits.steps)
    return _answer(turn, consent, grounding, conversation, message)


def _answer(
    turn: Turn,
    consent: CheckoutConsent,
    grounding: Grounding,
    conversation: Conversation,
    message: Message,
) -> None:
    """If the turn dealt with the cart, code has the last word: the lines and its own question."""
    with turn.store.db.syncing(True), turn.transaction():
        turn.log(grounding.step())
        conversation.save(message)
        closing = consent.closing_words() if turn.has_listener else ""
        turn.add_paragraph(closing)
        note = "Code ended the reply with the cart as it is now." if closing else None
        turn.end("answered", "Reply sent", note, consent.actions(), last_reply=turn.draft.text)


def _reject(turn: Turn, consent: CheckoutConsent, rejection: str) -> None:
    turn.say(rejection)
    note = "0 tokens, $0, 0 tool calls. The message stays out of the model's history."
    count = turn.session.rejections + 1
    turn.end("rejected", "Model not called", note, consent.actions(), rejections=count)


def _refuse(turn: Turn, consent: CheckoutConsent, reason: str) -> None:
    turn.say(f"I cannot answer now. {reason}")
    note = "The policy says when_exhausted: refuse."
    turn.end("refused", "Model not called", note, consent.actions())


def _note_output_cap(turn: Turn) -> None:
    label = "The answer reached the output cap before its end."
    note = "Thinking and answer share the cap. No tool call of that reply ran."
    turn.log(_limit_step("output cap", "output_cut", label, note))
    turn.add_paragraph("(This answer was cut off at the output limit.)")


def _note_step_limit(turn: Turn, limit: int) -> Message:
    note = f"A turn may make {limit} model calls."
    turn.log(_limit_step("step limit", "step_limit", "Step limit", note))
    text = f"I stopped at the step limit of {limit} model calls. Please ask for less at once."
    turn.add_paragraph(text)
    return Message("assistant", text)


def _limit_step(control: Control, name: str, label: str, note: str) -> Step:
    return Step(type="policy", label=label, name=name, policy=note, control=control)
