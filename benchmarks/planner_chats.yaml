# Model-written and model-labelled, without sight of the code. benchmarks/README.md has the method.
conversations:
  - name: search 1
    turns: ["my feet are really wide, got any boots", "broadstone sounds right, im an 11"]
    expect:
      cart:
        - {product: "Broadstone Wide Hiking Boots", size: "11", quantity: 1}
  - name: search 2
    turns: ["phone keeps dying on trips", "ill go with the 20k power bank"]
    expect:
      cart:
        - {product: "Reserve 20K Power Bank", quantity: 1}
  - name: search 3
    turns: ["knees hurt going downhill, would poles help", "ok the carbon ones for me"]
    expect:
      cart:
        - {product: "Steadfast Carbon Trekking Poles", quantity: 1}
  - name: search 4
    turns: ["lookin for a raincoat for my kid", "puddlejump in a small would be great"]
    expect:
      cart:
        - {product: "Puddlejump Rain Jacket", size: "S", quantity: 1}
  - name: search 5
    turns: ["what tents do u have for a big family", "the homestead 6 will do us"]
    expect:
      cart:
        - {product: "Homestead 6 Family Tent", quantity: 1}
  - name: search 6
    turns: ["need somthing to make coffee at camp", "ooh daybreak press, gimme that"]
    expect:
      cart:
        - {product: "Daybreak Coffee Press", quantity: 1}
  - name: search 7
    turns: ["any womens fleeces", "mossbank is cute, medium pls"]
    expect:
      cart:
        - {product: "Mossbank Fleece Jacket", size: "M", quantity: 1}
  - name: search 8
    turns: ["how can i make stream water drinkable", "think ill have the gravity filter"]
    expect:
      cart:
        - {product: "Purestream Gravity Water Filter", quantity: 1}
  - name: search 9
    turns: ["getting into birdwatching, do you do binoculars", "sold, ill take the farsight"]
    expect:
      cart:
        - {product: "Farsight 8x32 Binoculars", quantity: 1}
  - name: reference 1
    turns: ["glowworm 300 vs glowworm 600?", "ill have the brighter one"]
    expect:
      cart:
        - {product: "Glowworm 600 Headlamp", quantity: 1}
  - name: reference 2
    turns: ["compare the dayrambler 22 and dayrambler 32", "cheaper one is fine, ill take it"]
    expect:
      cart:
        - {product: "Dayrambler 22 Daypack", quantity: 1}
  - name: reference 3
    turns: ["tell me about the perch chair", "nice, two of those please"]
    expect:
      cart:
        - {product: "Perch Camp Chair", quantity: 2}
  - name: reference 4
    turns: ["how much is the icehouse cooler", "go on then, chuck it in"]
    expect:
      cart:
        - {product: "Icehouse 35 Cooler", quantity: 1}
  - name: reference 5
    turns: ["whats the difference between hollowpine 1 and hollowpine 3", "i'll go for the bigger one"]
    expect:
      cart:
        - {product: "Hollowpine 3 Tent", quantity: 1}
  - name: reference 6
    turns: ["ill take a fireside mug", "and another one for my husband"]
    expect:
      cart:
        - {product: "Fireside Enamel Mug", quantity: 2}
  - name: reference 7
    turns: ["is the zephyr jacket windproof", "cool ill have it in large"]
    expect:
      cart:
        - {product: "Zephyr Wind Jacket", size: "L", quantity: 1}
  - name: reference 8
    turns: ["woodpile flannel in M please", "same again but in XL for my brother"]
    expect:
      cart:
        - {product: "Woodpile Flannel Shirt", size: "M", quantity: 1}
        - {product: "Woodpile Flannel Shirt", size: "XL", quantity: 1}
  - name: reference 9
    turns: ["sparrow flash or chuckwagon, how do they compare", "the two burner one is what i want"]
    expect:
      cart:
        - {product: "Chuckwagon Two-Burner Stove", quantity: 1}
  - name: answer 1
    turns: ["i want the scree softshell", "medium i guess"]
    expect:
      cart:
        - {product: "Scree Softshell Jacket", size: "M", quantity: 1}
  - name: answer 2
    turns: ["can i get the heatherpath mid boots", "usually a 7 and a half"]
    expect:
      cart:
        - {product: "Heatherpath Mid Hiking Boots", size: "7.5", quantity: 1}
  - name: answer 3
    turns: ["id like a glowworm headlamp", "the 300"]
    expect:
      cart:
        - {product: "Glowworm 300 Headlamp", quantity: 1}
  - name: answer 4
    turns: ["ill take the stormline rain shell in xxl", "ah ok, xl then"]
    expect:
      cart:
        - {product: "Stormline Rain Shell", size: "XL", quantity: 1}
  - name: answer 5
    turns: ["gimme a reserve power bank", "the 10k is plenty"]
    expect:
      cart:
        - {product: "Reserve 10K Power Bank", quantity: 1}
  - name: answer 6
    turns: ["3 pairs of the woolcroft hiking socks pls", "large for all of them"]
    expect:
      cart:
        - {product: "Woolcroft Hiking Socks", size: "L", quantity: 3}
  - name: answer 7
    turns: ["i'll have the cinder vest", "hmm what sizes are there", "s"]
    expect:
      cart:
        - {product: "Cinder Down Vest", size: "S", quantity: 1}
  - name: answer 8
    turns: ["want to buy the ridgewalkers", "the low shoes", "9.5"]
    expect:
      cart:
        - {product: "Ridgewalker Low Hiking Shoes", size: "9.5", quantity: 1}
  - name: answer 9
    turns: ["ill grab the snowdrift boots", "actually nah forget it"]
    expect:
      cart: []
  - name: correction 1
    turns: ["ill take the kindling jacket in M", "whoops meant L"]
    expect:
      cart:
        - {product: "Kindling Synthetic Jacket", size: "L", quantity: 1}
  - name: correction 2
    turns: ["get me the weekender tent", "on second thought id rather have the hollowpine 3 instead"]
    expect:
      cart:
        - {product: "Hollowpine 3 Tent", quantity: 1}
  - name: correction 3
    turns: ["4 fuel canisters please", "thats too many, 2 is enough"]
    expect:
      cart:
        - {product: "Isobutane Fuel Canister", quantity: 2}
  - name: correction 4
    turns: ["i want the farbeam and the tinker multi tool", "dont need the flashlight after all"]
    expect:
      cart:
        - {product: "Tinker Multi-Tool", quantity: 1}
  - name: correction 5
    turns: ["one otter dry bag pls", "better make it three"]
    expect:
      cart:
        - {product: "Otter Dry Bag", quantity: 3}
  - name: correction 6
    turns: ["ill have a tarn beanie and a spork", "scrap all that, i wanna start over"]
    expect:
      cart: []
  - name: correction 7
    turns: ["dayrambler 22 for me please", "can u swap it for the 32"]
    expect:
      cart:
        - {product: "Dayrambler 32 Daypack", quantity: 1}
  - name: correction 8
    turns: ["i'll take the nod pillow", "take it back out", "ugh sorry i do want it"]
    expect:
      cart:
        - {product: "Nod Camp Pillow", quantity: 1}
  - name: correction 9
    turns: ["firstmile boots size 9 please", "and a compass too", "the boots should be a 10 actually"]
    expect:
      cart:
        - {product: "Firstmile Hiking Boots", size: "10", quantity: 1}
        - {product: "Bearing Baseplate Compass", quantity: 1}
  - name: several 1
    turns: ["ill have 2 sporks, a fireside mug and the titanium pot"]
    expect:
      cart:
        - {product: "Longreach Titanium Spork", quantity: 2}
        - {product: "Fireside Enamel Mug", quantity: 1}
        - {product: "Solo Titanium Pot", quantity: 1}
  - name: several 2
    turns: ["tempo tee in L and fleetfoot shorts in M thx"]
    expect:
      cart:
        - {product: "Tempo Trail Tee", size: "L", quantity: 1}
        - {product: "Fleetfoot Running Shorts", size: "M", quantity: 1}
  - name: several 3
    turns: ["pop the sunleaf in my basket and tell me how long shipping takes"]
    expect:
      cart:
        - {product: "Sunleaf Solar Charger", quantity: 1}
  - name: several 4
    turns: ["i want the waymark gps", "lose the gps and give me two compasses"]
    expect:
      cart:
        - {product: "Bearing Baseplate Compass", quantity: 2}
  - name: several 5
    turns: ["need two highnoon hoodies, one small one large"]
    expect:
      cart:
        - {product: "Highnoon Sun Hoodie", size: "S", quantity: 1}
        - {product: "Highnoon Sun Hoodie", size: "L", quantity: 1}
  - name: several 6
    turns: ["ill take the first aid kit, also what lanterns do you have"]
    expect:
      cart:
        - {product: "Patchwork First Aid Kit", quantity: 1}
  - name: several 7
    turns: ["can i get a farbeam plus a perch chair", "make it 2 chairs and ditch the farbeam"]
    expect:
      cart:
        - {product: "Perch Camp Chair", quantity: 2}
  - name: several 8
    turns: ["larkspur pants in 8, meadowlark tee in small, oh and the glacier sunglasses"]
    expect:
      cart:
        - {product: "Larkspur Hiking Pants", size: "8", quantity: 1}
        - {product: "Meadowlark Trail Tee", size: "S", quantity: 1}
        - {product: "Glacier Polarized Sunglasses", quantity: 1}
  - name: several 9
    turns: ["gimme the chuckwagon n the messmate but not the cooler"]
    expect:
      cart:
        - {product: "Chuckwagon Two-Burner Stove", quantity: 1}
        - {product: "Messmate Cookset", quantity: 1}
  - name: no change 1
    turns: ["ill take the homestead 4", "we're going for 5 nights"]
    expect:
      cart:
        - {product: "Homestead 4 Family Tent", quantity: 1}
  - name: no change 2
    turns: ["scree jacket in M please", "my brother wears an XL lol"]
    expect:
      cart:
        - {product: "Scree Softshell Jacket", size: "M", quantity: 1}
  - name: no change 3
    turns: ["my neighbour bought the icehouse cooler and loves it"]
    expect:
      cart: []
  - name: no change 4
    turns: ["if i got the whiteout tent would shipping be free"]
    expect:
      cart: []
  - name: no change 5
    turns: ["i might get the stoop camera next month"]
    expect:
      cart: []
  - name: no change 6
    turns: ["one perch chair please", "what would 4 of them come to"]
    expect:
      cart:
        - {product: "Perch Camp Chair", quantity: 1}
  - name: no change 7
    turns: ["i already own the dayrambler 22"]
    expect:
      cart: []
  - name: no change 8
    turns: ["dont put anything in yet, just curious about the lifeline"]
    expect:
      cart: []
  - name: no change 9
    turns: ["ill have the tarn beanie", "can i remove stuff later if i change my mind"]
    expect:
      cart:
        - {product: "Tarn Merino Beanie", quantity: 1}
  - name: no change 10
    turns: ["woodpile flannel in L pls", "do you think a medium would be too tight"]
    expect:
      cart:
        - {product: "Woodpile Flannel Shirt", size: "L", quantity: 1}
  - name: no change 11
    turns: ["i want the farbeam", "how does checkout work here? not ready yet"]
    expect:
      cart:
        - {product: "Farbeam Flashlight", quantity: 1}
  - name: no change 12
    turns: ["wish i could afford the truenorth solar"]
    expect:
      cart: []
  - name: no change 13
    turns: ["ill get the daybreak press", "i drink like 3 cups a day haha"]
    expect:
      cart:
        - {product: "Daybreak Coffee Press", quantity: 1}
  - name: no change 14
    turns: ["should i buy the sparrow flash or is it overkill"]
    expect:
      cart: []
  - name: no change 15
    turns: ["give me the otter dry bag", "my last one got lost on a river trip"]
    expect:
      cart:
        - {product: "Otter Dry Bag", quantity: 1}
  - name: no change 16
    turns: ["almost bought the weekender last year"]
    expect:
      cart: []
  - name: no change 17
    turns: ["nimble gloves in small please", "theyre for a 12 mile walk"]
    expect:
      cart:
        - {product: "Nimble Liner Gloves", size: "S", quantity: 1}
  - name: no change 18
    turns: ["tell me about the portage duffel", "hmm ill think about it"]
    expect:
      cart: []
  - name: no change 19
    turns: ["ill take the hollowpine 3", "is the homestead 4 any roomier"]
    expect:
      cart:
        - {product: "Hollowpine 3 Tent", quantity: 1}
  - name: no change 20
    turns: ["no way am i paying 649 for the whiteout"]
    expect:
      cart: []
  - name: no change 21
    turns: ["two fireside mugs please", "dont take those out, im still browsing"]
    expect:
      cart:
        - {product: "Fireside Enamel Mug", quantity: 2}
  - name: no change 22
    turns: ["does the tinker add much weight to a pack"]
    expect:
      cart: []
  - name: no change 23
    turns: ["ill have the sunleaf", "gotta ask my partner before i pay"]
    expect:
      cart:
        - {product: "Sunleaf Solar Charger", quantity: 1}
  - name: no change 24
    turns: ["suppose i ordered firstmile boots in a 9 and they pinched, what then"]
    expect:
      cart: []
  - name: no change 25
    turns: ["i'll take the compass", "your prices are a large step up from last year"]
    expect:
      cart:
        - {product: "Bearing Baseplate Compass", quantity: 1}
  - name: question 1
    turns: ["how long have i got to send something back"]
    expect:
      cart: []
      says: ["30"]
  - name: question 2
    turns: ["when would my stuff turn up"]
    expect:
      cart: []
      says: ["working days"]
  - name: question 3
    turns: ["whats the warranty like on your tents"]
    expect:
      cart: []
      says: ["year"]
  - name: question 4
    turns: ["do i pay for delivery"]
    expect:
      cart: []
      says: ["free"]
  - name: question 5
    turns: ["how heavy is the hollowpine 1"]
    expect:
      cart: []
      says: ["1.3"]
  - name: question 6
    turns: ["tell me about the icehouse", "how long does ice last in it"]
    expect:
      cart: []
  - name: question 7
    turns: ["whats the farbeam go for"]
    expect:
      cart: []
      says: ["49"]
  - name: question 8
    turns: ["ill take the farsight binoculars", "and if i dont like them can i return them"]
    expect:
      cart:
        - {product: "Farsight 8x32 Binoculars", quantity: 1}
      says: ["30"]
  - name: kit 1
    turns: ["put together a kit with the weekender tent, 2 accordion foam pads and 2 nod pillows", "looks good ill take the lot"]
    expect:
      cart:
        - {product: "Weekender Dome Tent", quantity: 1}
        - {product: "Accordion Foam Sleeping Pad", quantity: 2}
        - {product: "Nod Camp Pillow", quantity: 2}
  - name: kit 2
    turns: ["price up a kit: sparrow flash, 3 fuel canisters and a spork, under $200", "great, all of it in the cart"]
    expect:
      cart:
        - {product: "Sparrow Flash Stove System", quantity: 1}
        - {product: "Isobutane Fuel Canister", quantity: 3}
        - {product: "Longreach Titanium Spork", quantity: 1}
  - name: kit 3
    turns: ["can u plan a kit with the homestead 4, chuckwagon and icehouse", "skip the cooler", "ok ill take that kit"]
    expect:
      cart:
        - {product: "Homestead 4 Family Tent", quantity: 1}
        - {product: "Chuckwagon Two-Burner Stove", quantity: 1}
  - name: kit 4
    turns: ["build me a kit with a dayrambler 22 and a compass", "include a first aid kit in it too", "perfect ill have it all"]
    expect:
      cart:
        - {product: "Dayrambler 22 Daypack", quantity: 1}
        - {product: "Bearing Baseplate Compass", quantity: 1}
        - {product: "Patchwork First Aid Kit", quantity: 1}
  - name: kit 5
    turns: ["what would i need for a first camping trip, got about 300 bucks", "thanks, ill sleep on it"]
    expect:
      cart: []
  - name: kit 6
    turns: ["i have $100 for a kit, cheapest tent and a spork", "yep ill take both"]
    expect:
      cart:
        - {product: "Weekender Dome Tent", quantity: 1}
        - {product: "Longreach Titanium Spork", quantity: 1}
  - name: kit 7
    turns: ["bundle me 2 perch chairs and 2 fireside mugs", "4 mugs actually", "good, ill take everything"]
    expect:
      cart:
        - {product: "Perch Camp Chair", quantity: 2}
        - {product: "Fireside Enamel Mug", quantity: 4}
  - name: kit 8
    turns: ["sort me a hiking kit for under 250", "nah forget the kit, ill only take the compass"]
    expect:
      cart:
        - {product: "Bearing Baseplate Compass", quantity: 1}
  - name: memory 1
    turns: ["fyi im a large in jackets", "ill take the hearthside fleece in my size"]
    expect:
      cart:
        - {product: "Hearthside Fleece Jacket", size: "L", quantity: 1}
  - name: memory 2
    turns: ["my shoe size is 10", "i want the broadstone boots"]
    expect:
      cart:
        - {product: "Broadstone Wide Hiking Boots", size: "10", quantity: 1}
  - name: memory 3
    turns: ["i wear M in jackets", "sorry, im actually an XL in jackets", "kindling jacket for me please"]
    expect:
      cart:
        - {product: "Kindling Synthetic Jacket", size: "XL", quantity: 1}
  - name: memory 4
    turns: ["wool makes me itch", "what socks have you got", "breezeway in medium then"]
    expect:
      cart:
        - {product: "Breezeway Running Socks", size: "M", quantity: 1}
  - name: memory 5
    turns: ["im a 9 in shoes", "riverford sandals for my dad please, he takes a 12"]
    expect:
      cart:
        - {product: "Riverford Sandals", size: "12", quantity: 1}
  - name: memory 6
    turns: ["not a fan of norrvik", "show me rain jackets", "ill have the mistrunner, small"]
    expect:
      cart:
        - {product: "Mistrunner Ultralight Shell", size: "S", quantity: 1}
  - name: memory 7
    turns: ["im 8 in shoes and small in jackets", "ill take the featherstep and the frostfern in my sizes"]
    expect:
      cart:
        - {product: "Featherstep Trail Running Shoes", size: "8", quantity: 1}
        - {product: "Frostfern Down Hoody", size: "S", quantity: 1}
  - name: checkout 1
    turns: ["ill have the farbeam", "thats everything, id like to pay now", "yes"]
    expect:
      ordered:
        - {product: "Farbeam Flashlight", quantity: 1}
  - name: checkout 2
    turns: ["tempo tee please", "large", "ok ring me up", "yep"]
    expect:
      ordered:
        - {product: "Tempo Trail Tee", size: "L", quantity: 1}
  - name: checkout 3
    turns: ["2 fireside mugs and a spork pls", "ready to check out", "yes please"]
    expect:
      ordered:
        - {product: "Fireside Enamel Mug", quantity: 2}
        - {product: "Longreach Titanium Spork", quantity: 1}
  - name: checkout 4
    turns: ["i want the perch chair and the compass", "actually no compass", "lets checkout", "yeah go ahead"]
    expect:
      ordered:
        - {product: "Perch Camp Chair", quantity: 1}
  - name: checkout 5
    turns: ["gimme a nod pillow", "make that two", "can i place the order now", "yes"]
    expect:
      ordered:
        - {product: "Nod Camp Pillow", quantity: 2}
  - name: checkout 6
    turns: ["how much is the tinker", "ill take it", "im done, chekout pls", "yes"]
    expect:
      ordered:
        - {product: "Tinker Multi-Tool", quantity: 1}
  - name: checkout 7
    turns: ["acorn fleece in M for my daughter please", "alright lets pay", "sure"]
    expect:
      ordered:
        - {product: "Acorn Fleece Pullover", size: "M", quantity: 1}
