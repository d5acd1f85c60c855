"""One turn of the agent. The model proposes, and this code decides."""

from jeolai_core.tools.stages import Turn


def run_turn(turn: Turn) -> None:
    turn.receive()
    if not turn.passes_guard():  # no model call, so a rejection is free
        return turn.reject()

    while turn.has_steps_left():
        with turn.reserve() as call:  # read the tier, then hold the worst-case cost
            if call is None:
                return turn.refuse()
            reply = turn.ask_model(call)  # streams only what the grounding check lets through
            turn.settle(call, reply)  # bill the real usage, usable or not

        if reply.fault:
            turn.retry_or_fail(call, reply.fault)  # a spent quota hands over to the planner
        elif reply.message.calls:  # allowlist, repeat check, consent and approval apply to each
            results = [turn.run_tool(tool_call) for tool_call in reply.message.calls]
            turn.record(reply.message, results)
        else:
            return turn.answer(reply)  # code adds its own question, if an order waits

    return turn.stop_at_step_limit()
