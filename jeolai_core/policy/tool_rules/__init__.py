"""The `rules` of policy.yaml: conditions in CEL that hold or deny a tool call.

`rule` has what a rule is and which one wins. `syntax` reads a condition, `fields` checks its names
when the policy is loaded, and `condition` has the CEL library evaluate it. `look_back` says which
earlier calls it needs.
"""
