models:
  gemini-3.5-flash-lite: {input: 0.30, cached: 0.03, output: 2.50}
  gemini-3.8-flash: {input: 0.75, cached: 0.075, output: 3.75}
