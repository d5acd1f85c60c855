# Laid out as tests/memory/pairs.yaml. Model-written and model-labelled after the rules were done.
# The rules are not fitted to these pairs: to mend a miss, move it to the tests and write a new one.
replaced:
  size_fit:
  - I'm usually a small in tops | I'm a medium in tops now
  - User wears size 8 boots | User's boot size has changed to 9
  - my husband takes an XL jacket | my husband's jacket size is now L
  - Glove size is 8 | Set my glove size to 9
  - I wear a size 6 shoe | Sorry, I meant size 7 shoes
  - My daughter is a size 2 in shoes | My daughter has grown, she's a size 3 in shoes now
  - I wear size 11 shoes | I'm actually a 12
  - The user wears a size 11 shoe | The user now wears a size 11.5 shoe
  - My boots are size 43 | My boots are size 44 now
  - Wears XS tops | Wears S tops
  - I'm usually a large in fleeces | These days I'm a medium in fleeces
  - User's sweater size is XL | User's jumper size is XXL
  - Our daughter takes size 12 sandals | Our daughter takes size 13 sandals
  - User's inseam is 30 inches | User's inseam is 32 inches
  - size 9 shoes | size 10 shoes
  - I buy my shorts in medium | I buy my shorts in large
  - My partner's glove size is M | My partner needs size L gloves
  - User wears women's size 8 shoes | User wears women's size 7.5 shoes
  - I wear a 40 in shoes | Turns out I'm really a 41 in shoes
  preference:
  - User likes fleece | User can't stand fleece
  - I avoid polyester | I'm fine with polyester now
  - I love Osprey | I never buy Osprey anymore
  - My favourite brand is Rab | My new favourite brand is Montane
  - User really likes neon colours | User now hates neon colours
  - I dislike velcro | I've come to like velcro
  - Loves the brand Mammut | Avoids the brand Mammut
  - User's favourite activity is kayaking | User's favourite activity is climbing
  - I like camouflage | I do not like camouflage
  - User prefers blue | User no longer prefers blue
  - I prefer boots over trail runners | I prefer trail runners over boots
  - User's budget is around 150 dollars | User's budget is now 90 dollars
  - I love pink | I'm sick of pink
  - User prefers loose clothing | User prefers fitted clothing
  - I only wear black | I'm done with black
  - My son likes dinosaurs | My son doesn't like dinosaurs any more
  profile:
  - I live in Tucson | I live in Reno these days
  - User lives in Kraków | User has moved to Gdańsk
  - I'm 41 years old | I turned 42
  - My last name is Weber | My surname is Fischer now
  - User lives in Chicago | User recently relocated to Madison
  - I live in Cần Thơ | Now I live in Vũng Tàu
  - User is located in Toronto | User lives in Ottawa now
  - I live in Bristol | Cardiff is my home now
  - The user's name is Noor | The user's name is Nour
  - "Name: Theo | Name: Teo"
  - User goes by Liz | User prefers to be called Beth
  - User is 29 years old | User just turned 30
  - User is a student | User is no longer a student
  - I drive a van | I drive a hatchback now
  shop_policy:
  - Our warranty is 1 year | Update the warranty to 3 years
  - Refunds take 10 days | Refunds now take only 3 days
  - We ship within 48 hours | We ship within 24 hours from now on
  - Our shop takes returns for 10 days | Our shop takes returns for 20 days
  - Return window is one month | Return window is 45 days
  - Shipping is free above 500k VND | Shipping is free above 300k VND
  - All products carry a 3-year warranty | All products carry a 1-year warranty
  - We do price matching | We stopped price matching
  - Refunds are paid in 3 working days | Refunds are paid in 7 working days
  - Standard delivery is $7 | Standard delivery now costs $9
  - Exchanges allowed within 15 days | No exchanges
  - Layaway needs a 20% deposit | Layaway needs a 30% deposit
  - Refunds are given as store credit | Refunds go back to the card
kept:
  size_fit:
  - I wear size 10 shoes | Ma femme chausse du 38
  - Ich trage Schuhe in size 43 | Mein Sohn trägt Schuhe in size 35
  - Tôi mặc áo size L | Em gái tôi mặc áo size S
  - I wear size 10 shoes | hubby wears size 12 shoes
  - I wear size 10 shoes | My mother-in-law wears size 6 shoes
  - My mother wears size 5 shoes | My mother-in-law wears size 7 shoes
  - I wear size 10 shoes | Size 4 shoes for the youngest
  - "I wear size 10 shoes | Jo: shoes 6"
  - I wear size 10 shoes | As a teenager I wore size 8 shoes
  - I wear L shirts | Medium shirts run tight on me
  - I wear size 10 shoes | They wear size 8 shoes
  - I wear size 10 shoes | Size 6 shoes for Maria
  - My cousin wears M jackets | My other cousin wears XL jackets
  - I wear size 10 shoes | In Japan I wear size 28 shoes
  - The user wears a size 11 shoe | The user wears a size 11 ring
  - Wears XS tops | Wears M leggings
  - I wear size 8 boots | My coach wears size 10 boots
  - My niece wears size 2 shoes | My nephew wears size 4 shoes
  - User wears size 42 shoes | User needs extra room in the toe box
  - I wear L jackets | My sleeping bag size is long
  - I wear size 10 in Hoka | I wear size 9 in Merrell
  - User wears size 9 shoes | User's climbing shoes are size 8
  - My hat size is M | My helmet size is L
  - User wears M shirts | User's grandson wears S shirts
  - I wear size 9 shoes | Size 10 shoes gave me blisters
  preference:
  - I love green | My boss says he hates green
  - I hate leather | Who doesn't love leather
  - I like pink | Nobody likes pink
  - I love down | I hate it when down gets wet
  - I hate wool | I'd love wool if it didn't itch
  - I love yellow | Mi hijo hates yellow
  - User likes navy | User dislikes beige
  - I love merino socks | I hate merino underwear
  - User likes Osprey packs | User likes Gregory packs
  - I hate mornings | I love morning hikes
  - My favourite colour is green | My wife's favourite colour is red
  - User prefers side zips | User prefers two doors
  - I like solo camping | I dislike group camping
  - Budget for a stove is $60 | Budget for a lamp is $30
  - I love blue | I don't like blue shoes
  - User prefers recycled materials | User prefers natural materials
  profile:
  - I live in Tucson | I live in my van
  - I live in Tucson | I practically live in Blundstones
  - I live in Tucson | I live in Arc'teryx
  - I live in Tucson | I moved to Garmin
  - I live in Tucson | My heart lives in Paris
  - My name is Ines | Her name is Marta
  - I'm 41 years old | I feel 90 years old
  - I'm from Ghana | This jacket is from Norway
  - User lives in Chicago | User has a cabin in Wisconsin
  - User lives in Chicago | User's best friend lives in Miami
  - I live in Bristol | I live near the coast
  - The user's name is Noor | The user's cat is named Miso
  - User is 29 years old | User has hiked for 10 years
  - I work as a guide | My husband works as a chef
  - User speaks French | User speaks Korean
  - I live in Lima | Ship gifts to my aunt in Cusco
  feedback:
  - The headlamp battery died quickly | The headlamp is very bright
  - Support answered in 2 hours | Support answered in 3 days last week
  shop_policy:
  - Returns are accepted within 30 days | Amazon accepts returns within 90 days
  - Shipping costs $6 | Shipping to Alaska costs $20
  - Returns are accepted within 30 days | One customer returned a tent after 50 days
  - Our shop takes returns for 10 days | Underwear cannot be returned
  - Standard delivery is $7 | Overnight delivery is $25
  - All products carry a 3-year warranty | The warranty does not cover wear and tear
  - Refunds are paid in 3 working days | Exchanges are sent in 3 working days
  - We ship to Europe | We do not ship to Russia
  - Returns within 30 days | Returned items must be clean
  - Shipping is free above $60 | Shipping takes 4 days
  - Disputes are answered within 2 days | Emails are answered within 1 day
merged:
  size_fit:
  - Wears XS tops | User's top size is extra small
  - My boots are size 43 | User wears size 43 boots
  preference:
  - I dislike velcro | User does not like Velcro
  - User loves hammocks | I love a hammock
  - My budget is $90 | User's budget is 90 dollars
  profile:
  - User lives in Chicago | User is based in Chicago
  - "Name: Theo | My name is Theo"
  - I am left-handed | User is left handed
  shop_policy:
  - Our shop takes returns for 10 days | 10-day returns
  - No exchanges | We do not offer exchanges
