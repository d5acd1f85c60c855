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
  # The parts of frames.yaml.
  cart: my cart, the cart, my basket, the basket, my bag
  named: >-
    the {product}, the {product}, the {nth} one, {n} of those, {n} {product}, that one, a {product},
    the {product} in {size}, one of those, the {colour} one, the {product} in {colour},
    {n} of the {nth} one, the cheaper one, the {nth} one in {size}
  goods: "{named}, {named}, {named}, it, that, them, the {kind}, that {kind}, the {brand} one"
  held: >-
    the {product}, the {product}, the {kind}, the {kind}, the {kinds}, it, that, them, that one,
    the {nth} one, the {colour} one
  ask: >-
    can you, could you, please, would you, can you please, let's, just, go ahead and, I'd like to,
    I want to, can I, can we, you can, kindly, I need you to, pls
  add: >-
    add {goods}, add {goods}, add {goods} to {cart}, (put|throw|chuck|pop|stick|toss|bung) {goods} in,
    (put|drop|throw|pop|stick|place) {goods} (in|into) {cart}, (throw|put|toss|chuck) in {goods},
    (grab|get|buy|order) {named}
  remove: >-
    (remove|delete|drop|ditch|lose|scrap|bin|cancel|nix|axe|scratch|get rid of) {held},
    remove {held}, (take|get|pull|cross|knock) {held} (out|off), take (out|off) {held},
    (remove|delete|take|drop) {held} (from|out of|off) {cart}, put {held} back
  change: >-
    make (it|that|them|the {kind}|the {product}) ({n}|{n}|{size}|a {size}|{colour}|just one),
    (change|switch|update|set) {held} to ({n}|{size}|a {size}|{colour}|size {size}),
    (swap|switch|exchange|trade) {held} for (the {product}|the {nth} one|a {size}|the {colour} one),
    replace {held} with the {product}, (bump|up|increase|reduce|cut|drop|lower) {held} to {n},
    change the (quantity|size|colour) (|of the {product} )to ({n}|{size}|{colour})
  act: "{add}, {add}, (get|buy|take|go for) {goods}, {remove}, {change}"
  wanted: >-
    a {kind}, some {kinds}, a (good|cheap|warm|light|new|decent|small|large|waterproof) {kind},
    a {colour} {kind}, {kinds} (under|for less than|around) {price}, a {kind} in {size},
    a {kind} for (my wife|a child|travel|winter|work|{n} people), a {brand} {kind}, a pair of {kinds}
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
