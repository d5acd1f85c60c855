# Model-written and model-labelled, without sight of the code. benchmarks/README.md has the method.
conversations:
  - name: Search 1
    turns:
      - "me and my partner are going to our first festival, need somewhere to sleep"
      - "the weekender sounds like us, we'll have one"
    expect:
      cart:
        - {product: TNT-005, quantity: 1}
  - name: Search 2
    turns:
      - "knees are killing me on downhills, anything for that"
      - "ill go with the carbon ones"
    expect:
      cart:
        - {product: ACC-008, quantity: 1}
  - name: Search 3
    turns:
      - "phone keeps dying on long trips"
      - "20k one pls"
    expect:
      cart:
        - {product: NAV-007, quantity: 1}
  - name: Search 4
    turns:
      - "every boot i try pinches, really wide feet"
      - "ok lets give the broadstones a go, 10.5"
    expect:
      cart:
        - {product: FTW-005, size: "10.5", quantity: 1}
  - name: Search 5
    turns:
      - "my kid needs somthing for rainy school runs"
      - "puddlejump in a small would be perfect"
    expect:
      cart:
        - {product: JKT-007, size: "S", quantity: 1}
  - name: Search 6
    turns:
      - "how do ppl drink from streams without getting sick"
      - "gravity one sounds easiest, ill have that"
    expect:
      cart:
        - {product: HYD-005, quantity: 1}
  - name: Search 7
    turns:
      - "cant face mornings at camp without coffee"
      - "daybreak press is coming home with me"
    expect:
      cart:
        - {product: CKG-007, quantity: 1}
  - name: Search 8
    turns:
      - "what kinda lanterns do u have"
      - "think ill grab the solar one"
    expect:
      cart:
        - {product: LGT-004, quantity: 1}
  - name: Reference 1
    turns:
      - "whats the difference between the dayrambler 22 and the dayrambler 32"
      - "bigger one for me then"
    expect:
      cart:
        - {product: PCK-002, quantity: 1}
  - name: Reference 2
    turns:
      - "sparrow canister stove vs the chuckwagon?"
      - "money's tight so ill take whichever is cheaper"
    expect:
      cart:
        - {product: CKG-001, quantity: 1}
  - name: Reference 3
    turns:
      - "tell me about the idlewild hammock"
      - "sold, chuck it in"
    expect:
      cart:
        - {product: TNT-010, quantity: 1}
  - name: Reference 4
    turns:
      - "hows the perch chair compare to the icehouse cooler for sitting on lol"
      - "gimme two of the first one"
    expect:
      cart:
        - {product: ACC-012, quantity: 2}
  - name: Reference 5
    turns:
      - "torn between the waymark and the lifeline"
      - "ill have the one that can send an sos"
    expect:
      cart:
        - {product: NAV-004, quantity: 1}
  - name: Reference 6
    turns:
      - "ill take a fireside mug"
      - "and another one of those for my sister"
    expect:
      cart:
        - {product: CKG-008, quantity: 2}
  - name: Reference 7
    turns:
      - "can i have the tempo tee in large"
      - "same again but in medium as well"
    expect:
      cart:
        - {product: APP-004, size: "L", quantity: 1}
        - {product: APP-004, size: "M", quantity: 1}
  - name: Reference 8
    turns:
      - "farbeam or the glowworm 600, which is brighter"
      - "cant decide, ill just get both"
    expect:
      cart:
        - {product: LGT-005, quantity: 1}
        - {product: LGT-002, quantity: 1}
  - name: Answer 1
    turns:
      - "id like the woodpile flannel"
      - "large i reckon"
    expect:
      cart:
        - {product: APP-007, size: "L", quantity: 1}
  - name: Answer 2
    turns:
      - "gonna get the heatherpath mid boots"
      - "usually a 7 and a half"
    expect:
      cart:
        - {product: FTW-003, size: "7.5", quantity: 1}
  - name: Answer 3
    turns:
      - "i'll have a glowworm headlamp"
      - "the 600"
    expect:
      cart:
        - {product: LGT-002, quantity: 1}
  - name: Answer 4
    turns:
      - "need one of the homestead tents in my basket"
      - "the one for six"
    expect:
      cart:
        - {product: TNT-007, quantity: 1}
  - name: Answer 5
    turns:
      - "want to buy the nightjar 30"
      - "im tall so the long"
    expect:
      cart:
        - {product: SLP-001, size: "Long", quantity: 1}
  - name: Answer 6
    turns:
      - "stormline rain shell in xxl for me please"
      - "ah ok xl will do then"
    expect:
      cart:
        - {product: JKT-001, size: "XL", quantity: 1}
  - name: Answer 7
    turns:
      - "put the scree softshell in for me"
      - "hang on does it block wind"
      - "cool, medium"
    expect:
      cart:
        - {product: JKT-016, size: "M", quantity: 1}
  - name: Answer 8
    turns:
      - "id like the cinder vest"
      - "eh dont know his size, forget it"
    expect:
      cart: []
  - name: Answer 9
    turns:
      - "two pairs of the breezeway socks pls"
      - "both medium"
    expect:
      cart:
        - {product: ACC-002, size: "M", quantity: 2}
  - name: Correction 1
    turns:
      - "ill take the hollowpine 2 tent"
      - "wait the dogs coming, make it the hollowpine 3 instead"
    expect:
      cart:
        - {product: TNT-004, quantity: 1}
  - name: Correction 2
    turns:
      - "kindling jacket in M please"
      - "ugh i meant L"
    expect:
      cart:
        - {product: JKT-011, size: "L", quantity: 1}
  - name: Correction 3
    turns:
      - "can i get 4 sporks"
      - "thats too many actually, 2 is plenty"
    expect:
      cart:
        - {product: CKG-009, quantity: 2}
  - name: Correction 4
    turns:
      - "ill have the tinker and the farsight binoculars"
      - "on second thoughts i can live without the binoculars"
    expect:
      cart:
        - {product: ACC-011, quantity: 1}
  - name: Correction 5
    turns:
      - "stick a nod pillow in there"
      - "and an otter dry bag"
      - "oops not that last one"
    expect:
      cart:
        - {product: SLP-011, quantity: 1}
  - name: Correction 6
    turns:
      - "i want the icehouse cooler and a messmate cookset"
      - "you know what scrap the lot, starting over"
      - "just a tarn beanie please"
    expect:
      cart:
        - {product: ACC-003, quantity: 1}
  - name: Correction 7
    turns:
      - "3 gas canisters please"
      - "one less"
    expect:
      cart:
        - {product: CKG-004, quantity: 2}
  - name: Correction 8
    turns:
      - "ill get the reserve 20k"
      - "could u trade that for the 10k"
    expect:
      cart:
        - {product: NAV-006, quantity: 1}
  - name: Correction 9
    turns:
      - "gimme a compass, a patchwork first aid kit and the lean-to tarp"
      - "lose everything except the tarp"
    expect:
      cart:
        - {product: TNT-009, quantity: 1}
  - name: Several 1
    turns:
      - "ill have a squall poncho, two fireside mugs and the firefly lights"
    expect:
      cart:
        - {product: JKT-005, quantity: 1}
        - {product: CKG-008, quantity: 2}
        - {product: LGT-006, quantity: 1}
  - name: Several 2
    turns:
      - "zephyr in small and fleetfoot shorts in medium please"
    expect:
      cart:
        - {product: JKT-017, size: "S", quantity: 1}
        - {product: APP-012, size: "M", quantity: 1}
  - name: Several 3
    turns:
      - "pop the sunleaf in my basket and also how long do i get to send stuff back"
    expect:
      cart:
        - {product: NAV-008, quantity: 1}
      says: ["30"]
  - name: Several 4
    turns:
      - "one portage duffel pls"
      - "ditch the duffel, ill take a dayrambler 22 and a wellspring bladder"
    expect:
      cart:
        - {product: PCK-001, quantity: 1}
        - {product: HYD-003, quantity: 1}
  - name: Several 5
    turns:
      - "need 2 highnoon hoodies, one small one xl"
    expect:
      cart:
        - {product: APP-006, size: "S", quantity: 1}
        - {product: APP-006, size: "XL", quantity: 1}
  - name: Several 6
    turns:
      - "ill take the owlet bag for sure, and can u show me what kids shoes you have"
    expect:
      cart:
        - {product: SLP-006, quantity: 1}
  - name: Several 7
    turns:
      - "a spork and a nod pillow for me"
      - "make it three sporks and i dont need the pillow anymore"
    expect:
      cart:
        - {product: CKG-009, quantity: 3}
  - name: Several 8
    turns:
      - "lemme get the sparrow flash plus a couple of fuel canisters, no pot tho i have one"
    expect:
      cart:
        - {product: CKG-002, quantity: 1}
        - {product: CKG-004, quantity: 2}
  - name: No change 1
    turns:
      - "my brother bought the whiteout tent last year and wont shut up about it"
    expect:
      cart: []
  - name: No change 2
    turns:
      - "if i got two perch chairs what would that come to"
    expect:
      cart: []
  - name: No change 3
    turns:
      - "ill take the weekender"
      - "there'll be 2 of us and maybe a dog"
    expect:
      cart:
        - {product: TNT-005, quantity: 1}
  - name: No change 4
    turns:
      - "hearthside in XL please"
      - "my son's a medium, shot right up this year"
    expect:
      cart:
        - {product: JKT-014, size: "XL", quantity: 1}
  - name: No change 5
    turns:
      - "might get the stoop camera after payday"
    expect:
      cart: []
  - name: No change 6
    turns:
      - "dont put anything in yet, just curious about the truenorth solar"
    expect:
      cart: []
  - name: No change 7
    turns:
      - "i'll have the farbeam"
      - "if i took it out later could i put it back"
    expect:
      cart:
        - {product: LGT-005, quantity: 1}
  - name: No change 8
    turns:
      - "one daybreak press please"
      - "i get through like 4 cups a day haha"
    expect:
      cart:
        - {product: CKG-007, quantity: 1}
  - name: No change 9
    turns:
      - "wish i could afford the polar night"
    expect:
      cart: []
  - name: No change 10
    turns:
      - "i already own a sparrow stove and its been great"
    expect:
      cart: []
  - name: No change 11
    turns:
      - "can i have the otter dry bag"
      - "what happens after i hit checkout, do i get an email"
    expect:
      cart:
        - {product: ACC-013, quantity: 1}
  - name: No change 12
    turns:
      - "ill take the tinker"
      - "not ready to pay yet, gotta ask my wife"
    expect:
      cart:
        - {product: ACC-011, quantity: 1}
  - name: No change 13
    turns:
      - "would you buy the dozer or the driftaway if you were me"
    expect:
      cart: []
  - name: No change 14
    turns:
      - "tarn beanie for me pls"
      - "nearly removed it but nah it stays"
    expect:
      cart:
        - {product: ACC-003, quantity: 1}
  - name: No change 15
    turns:
      - "is 3 fuel canisters overkill for a weekend"
    expect:
      cart: []
  - name: No change 16
    turns:
      - "ill grab the idlewild"
      - "my mate says i should swap it for a tent but hes wrong"
    expect:
      cart:
        - {product: TNT-010, quantity: 1}
  - name: No change 17
    turns:
      - "gonna go check out the campsite on saturday, hope its dry"
    expect:
      cart: []
  - name: No change 18
    turns:
      - "2 fireside mugs please"
      - "whats that come to so far"
    expect:
      cart:
        - {product: CKG-008, quantity: 2}
  - name: No change 19
    turns:
      - "the farsight binoculars are a bit steep for me tbh"
    expect:
      cart: []
  - name: No change 20
    turns:
      - "i want the portage duffel"
      - "flying out on the 6th for 9 days"
    expect:
      cart:
        - {product: PCK-008, quantity: 1}
  - name: No change 21
    turns:
      - "do lots of people order the longhaul 50 in medium"
    expect:
      cart: []
  - name: No change 22
    turns:
      - "ill have the glowworm 300"
      - "would the 600 have been better? just wondering"
    expect:
      cart:
        - {product: LGT-001, quantity: 1}
  - name: No change 23
    turns:
      - "last time i ordered the mossbank in small from somewhere else it took forever"
    expect:
      cart: []
  - name: No change 24
    turns:
      - "squall poncho please"
      - "no need to add a second one, we'll share"
    expect:
      cart:
        - {product: JKT-005, quantity: 1}
  - name: No change 25
    turns:
      - "suppose i went for the homestead 6, would any discount apply"
    expect:
      cart: []
  - name: Listing 1
    turns:
      - "how heavy is the hollowpine 1"
    expect:
      cart: []
      says: ["1.3"]
  - name: Listing 2
    turns:
      - "looking at the idlewild hammock"
      - "how much weight can it take"
    expect:
      cart: []
      says: ["180"]
  - name: Listing 3
    turns:
      - "whats the icehouse going for these days"
    expect:
      cart: []
      says: ["149"]
  - name: Listing 4
    turns:
      - "if it turns out i dont like something how long have i got to return it"
    expect:
      cart: []
      says: ["30"]
  - name: Listing 5
    turns:
      - "how long til stuff turns up usually"
    expect:
      cart: []
      says: ["5"]
  - name: Listing 6
    turns:
      - "does the lifeline have any ongoing costs"
    expect:
      cart: []
      says: ["subscription"]
  - name: Listing 7
    turns:
      - "whats the r value on the slumberlite insulated"
    expect:
      cart: []
      says: ["5.4"]
  - name: Listing 8
    turns:
      - "ill take the dozer double"
      - "can it go in the washer"
      - "and what if the zip breaks, am i covered"
    expect:
      cart:
        - {product: SLP-005, quantity: 1}
  - name: Kit 1
    turns:
      - "camping for the first time, need a weekender tent, 2 dozer synthetic bags and 2 accordion pads. ill take all that if its under 300"
    expect:
      cart:
        - {product: TNT-005, quantity: 1}
        - {product: SLP-004, quantity: 2}
        - {product: SLP-010, quantity: 2}
  - name: Kit 2
    turns:
      - "can u put together the cheapest tent for two, the cheapest adult sleeping bag and the cheapest sleeping pad, 180 tops"
      - "looks good ill take the lot"
    expect:
      cart:
        - {product: TNT-005, quantity: 1}
        - {product: SLP-004, quantity: 1}
        - {product: SLP-010, quantity: 1}
  - name: Kit 3
    turns:
      - "price me up a kit: sparrow canister stove, solo titanium pot and a spork"
      - "leave out the spork"
      - "yep ill take that kit"
    expect:
      cart:
        - {product: CKG-001, quantity: 1}
        - {product: CKG-005, quantity: 1}
  - name: Kit 4
    turns:
      - "what would a kit with the homestead 4, a chuckwagon and a moonjar camp lantern cost"
      - "throw a messmate in the kit too"
      - "great, whole thing in the basket"
    expect:
      cart:
        - {product: TNT-006, quantity: 1}
        - {product: CKG-003, quantity: 1}
        - {product: LGT-003, quantity: 1}
        - {product: CKG-006, quantity: 1}
  - name: Kit 5
    turns:
      - "need a camping setup for 2, got about 400 to spend"
      - "hmm let me sleep on it"
    expect:
      cart: []
  - name: Kit 6
    turns:
      - "kitting out 4 scouts, ill take a compass and a glowworm 300 for each of them"
    expect:
      cart:
        - {product: NAV-005, quantity: 4}
        - {product: LGT-001, quantity: 4}
  - name: Kit 7
    turns:
      - "bundle up a hollowpine 1, driftaway quilt and slumberlite air for me to look at"
      - "too much, foam pad instead of the air one"
      - "ok ill have all three"
    expect:
      cart:
        - {product: TNT-001, quantity: 1}
        - {product: SLP-007, quantity: 1}
        - {product: SLP-010, quantity: 1}
  - name: Kit 8
    turns:
      - "festival kit, ill take 2 squall ponchos 2 perch chairs and the firefly lights"
      - "gotta stay under 100 so the chairs have to go"
    expect:
      cart:
        - {product: JKT-005, quantity: 2}
        - {product: LGT-006, quantity: 1}
  - name: Memory 1
    turns:
      - "fyi im a 9.5 in shoes"
      - "ill take the ridgewalker low in my size"
    expect:
      cart:
        - {product: FTW-002, size: "9.5", quantity: 1}
  - name: Memory 2
    turns:
      - "i always wear a large in jackets"
      - "emberloft down jacket for me please"
    expect:
      cart:
        - {product: JKT-008, size: "L", quantity: 1}
  - name: Memory 3
    turns:
      - "my shoe size is 8"
      - "sorry no its 9, been a while"
      - "id like the firstmile boots"
    expect:
      cart:
        - {product: FTW-007, size: "9", quantity: 1}
  - name: Memory 4
    turns:
      - "wool makes me itch so none of that"
      - "got any socks"
      - "breezeway in large then"
    expect:
      cart:
        - {product: ACC-002, size: "L", quantity: 1}
  - name: Memory 5
    turns:
      - "not a fan of norrvik tbh"
      - "need a warm puffy"
      - "kindling it is, small"
    expect:
      cart:
        - {product: JKT-011, size: "S", quantity: 1}
  - name: Memory 6
    turns:
      - "im medium in jackets"
      - "getting the hearthside for my dad, he takes XL"
    expect:
      cart:
        - {product: JKT-014, size: "XL", quantity: 1}
  - name: Memory 7
    turns:
      - "im an 11 in footwear and L in jackets"
      - "ill have the snowdrift boots and the powderbowl"
    expect:
      cart:
        - {product: FTW-011, size: "11", quantity: 1}
        - {product: JKT-013, size: "L", quantity: 1}
  - name: Memory 8
    turns:
      - "i wear size 7 shoes btw"
      - "what size did i say i was"
    expect:
      cart: []
      says: ["7"]
  - name: Checkout 1
    turns:
      - "ill have the moonjar solar"
      - "thats me done, can i pay now"
      - "yep"
    expect:
      ordered:
        - {product: LGT-004, quantity: 1}
  - name: Checkout 2
    turns:
      - "2 tarn beanies please"
      - "ok ring me up"
      - "yes go for it"
    expect:
      ordered:
        - {product: ACC-003, quantity: 2}
  - name: Checkout 3
    turns:
      - "id like the riverford sandals"
      - "10"
      - "cool lets get this ordered"
      - "yeah"
    expect:
      ordered:
        - {product: FTW-012, size: "10", quantity: 1}
  - name: Checkout 4
    turns:
      - "a tinker and a farbeam for me"
      - "actually drop the farbeam"
      - "ready to chekout"
      - "yes please"
    expect:
      ordered:
        - {product: ACC-011, quantity: 1}
  - name: Checkout 5
    turns:
      - "dayrambler 22 pls"
      - "is postage free"
      - "sweet, put the order through"
      - "yes"
    expect:
      ordered:
        - {product: PCK-001, quantity: 1}
  - name: Checkout 6
    turns:
      - "gimme the shadebrim in M and the glacier sunglasses"
      - "all set, id like to pay for these"
      - "yup thats right"
    expect:
      ordered:
        - {product: ACC-004, size: "M", quantity: 1}
        - {product: ACC-009, quantity: 1}
  - name: Checkout 7
    turns:
      - "one nod pillow"
      - "make it 2"
      - "right, finish up my order please"
      - "sure"
    expect:
      ordered:
        - {product: SLP-011, quantity: 2}
  - name: Checkout 8
    turns:
      - "can i get the acorn fleece in xs"
      - "nothing else, take my money and place the order"
      - "yes do it"
    expect:
      ordered:
        - {product: APP-014, size: "XS", quantity: 1}
  - name: Checkout 9
    turns:
      - "ill take the purestream squeeze"
      - "and a clearbeck trail bottle"
      - "lets check out then"
      - "ok yes"
    expect:
      ordered:
        - {product: HYD-004, quantity: 1}
        - {product: HYD-001, quantity: 1}
