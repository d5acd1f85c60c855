# What fills the slots of the examples, and what people put around them. Commas separate choices.
# {kind} and {kinds} come from ../goods.txt.
slots:
  brand: >-
    Nike, Patagonia, Sony, Ikea, Adidas, North Face, Dove, Bosch, Levi's, Osprey, Lego, Northpeak,
    Alder & Co, Vexa, Trailforge, Lumio, Kestrel, Bramble, Oakline, Zenko
  size: >-
    S, M, L, XL, XS, XXL, small, medium, large, extra large, small, medium, large, 2XL, 7, 8, 9, 10,
    10.5, 11, 12, 32, 42
  colour: >-
    black, white, red, blue, green, navy, grey, pink, orange, yellow, purple, brown, olive, beige,
    teal, dark green, light blue, charcoal
  n: 2, 2, 3, 3, 4, 5, 6, 10, 12, two, two, two, three, three, four, five, six, eight, ten
  price: >-
    $20, $50, $100, $150, $300, $79.99, £40, £250, €60, 200, 75, 500, 80 bucks, 30 quid, 120 dollars,
    400 dollars, 90 euros, 2000 rupees, fifty dollars, a hundred bucks, 250 usd
  nth: first, first, second, second, third, last, 1st, 2nd, 3rd, fourth, top, middle
  # A name that the planner did not recognise.
  product: >-
    Ridgeline, Aurora 2, Stormguard, Nimbus Pro, Cedar, Trailblazer, Vela, Hearthside, Quill 40,
    Everdry, Solace, Orbit Mini, Tundra, Marlow, Glacier Lite, Kinto, Fernwood, Zephyr X
# These go with any intent.
openers: oh, well, um, hmm, ah, so, and, but, oh and, ok, ok so, right, haha
closers: mate, then, lol, man, buddy, now, haha, dude, bro, love
# These go with anything but a bare yes, no, greeting, thanks or goodbye.
lead_ins: >-
  ok cool, great, thanks, perfect, nice, hi, hey, hello, hi there, alright, actually, also, btw,
  sorry, wait, yeah, yes, awesome thanks, cheers, lovely, anyway, honestly, good morning, ok great,
  one more thing, hang on, oh nice, ok thanks, cool and, sweet, ugh, then, fine, wow
# These go with a request or a question.
tails: >-
  please, please, pls, thanks, thank you, cheers, for me, for me please, if you can, if possible,
  real quick, ta, when you get a sec
# These go with goods, whether they are asked for or only talked about.
purposes: >-
  for my trip, for the weekend, for my dad, for work, for next week, for the kids, for my wife,
  for our holiday, too, as well, though, today
