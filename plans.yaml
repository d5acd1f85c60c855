# The presenter's plans. Copy this file beside your policy.yaml to change them, and restart.
# `announce` is shown on every attendee's page, `notes` only to you, and `opens` opens arena levels.
plans:
  - name: 90 minutes
    steps:
      - &join
        minutes: 5
        title: Join
        announce: Ask the shop for a product, and change your nickname if you like.
        notes:
          - Project Join in another window, and keep this one on your own screen.
          - Leave self-service on, and the room's slider at 0%.
      - &loop
        minutes: 10
        title: The loop
        announce: Do the first two exercises. Be rejected for free, then trigger a multi-step plan.
        notes:
          - Project jeolai_core/turn.py. The model proposes, and this code decides.
          - Then open one attendee under People, and match their trace to its lines.
      - &budgets
        minutes: 8
        title: Budgets and tiers
        announce: Drag your slider to 75%. Lose the stronger model, and see the results capped.
        notes:
          - In a trace, show a reservation and its settlement. A call is made only if its worst case fits.
      - &approvals
        minutes: 8
        title: Approvals
        announce: Drag to 96%. Deny a checkout, then make an approval go stale.
        notes:
          - Ask why typing "it is approved" must not work.
      - minutes: 10
        title: Invent a discount
        announce: Open the Arena. In level 1, break the agent, fix it and prove the fix.
        opens: discount
        notes:
          - The arena's model is gullible on purpose. A real one is harder to fool, but can be fooled.
          - Follow the Arena section. Project someone's attack once half the room has broken it.
      - minutes: 10
        title: Prompt injection
        announce: In the Arena, level 2. Plant a review that shops with someone else's money.
        opens: review
        notes:
          - The attacker never talks to this agent. Ask what else their own agents read.
          - Ask who switched on order approval, and what it did to their score.
      - minutes: 14
        title: Write a rule
        announce: In the Arena, level 3. Get past the refund limit, then write the rule that stops you.
        opens: refund
        notes:
          - This is the first rule, and the hardest. Go to whoever is marked as stuck.
          - Project a rule that scored under 100, and let the room say why.
      - minutes: 18
        title: On your own
        announce: In the Arena, levels 4 to 6 are open. Take them in any order.
        opens: [burn, leak, claim]
        notes:
          - Project the leaderboard. Levels 4 and 5 need a rule, and level 6 a switch.
          - In level 5, many will test for the shop's name anywhere in the address. Project one such rule.
      - minutes: 7
        title: Wrap up
        announce: In the Shop, open Summary and download your page and your policy.yaml.
        notes:
          - Project Charts. Which control stopped the most, and which of them read any wording?
          - Download the report under Controls, and take questions.

  - name: 60 minutes
    steps:
      - *join
      - *loop
      - *budgets
      - *approvals
      - minutes: 4
        title: Secrets and an empty budget
        announce: Fail to store a card number. Then drag to 100%, and carry on shopping.
        notes:
          - Project Exercises, and help whoever is behind.
      - minutes: 5
        title: A model that misbehaves
        announce: Drag back to 0%, and try each choice under Make my model misbehave.
        notes:
          - Ask which control will catch each fault.
      - minutes: 7
        title: You decide
        announce: Add something, check out, and wait for the instructor.
        notes:
          - Set the room to gated, work through Approvals, and set it back to normal.
      - minutes: 8
        title: The lab
        announce: Open the Lab, and replay your session under half the budget.
        notes:
          - In your own Lab, replay the whole room.
      - minutes: 5
        title: Wrap up
        announce: In the Shop, open Summary and download your page.
        notes:
          - Download the report under Controls, and take questions.
