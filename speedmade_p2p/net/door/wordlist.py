"""The words of table codes: a child can spell them, and no two differ by a single letter."""

_WORDS = """
acorn actor airport album almond alpaca amber anchor angel antler apple apricot apron arrow artist atlas
attic autumn avocado baboon backpack bacon badger bagel baker balcony balloon bamboo banana bandit banjo
barn basket bathtub beaver bedroom beetle bench bicycle birthday blanket blizzard blossom bobcat bonfire
bonus book bottle bounce bracelet branch brave breakfast breeze brick bridge broom brother bubble bucket
buffalo bunny burger bush butter button cabbage cabin cactus camel camera campfire candle canoe canyon
captain caravan cargo carpet carrot cartoon castle cave chair chalk champion cheese cherry chestnut chicken
chimney chipmunk circle circus city clever cliff clock cloud cobra cobweb coconut coffee comet compass
cookie copper coral corner cotton country cowboy crab crayon cricket crown crystal cupcake curtain custard
daisy dance dentist desk diamond dinner dinosaur doctor dolphin domino doorbell dragon dream drum duckling
dust eagle early earth echo elbow elephant elf emerald empty engine envelope evening explore fabric falcon
family famous farmer feather fence ferry festival field finger firefly fish flag flamingo flower fluffy
flute foggy football forest fossil fountain fox freckle friday friend frog frost fruit fudge galaxy gallop
garage garden garlic gecko gentle giant gift giraffe glass glitter glove goat goblin goldfish goose gorilla
grandma grape gravy guitar gumdrop hammer hamster happy harvest hazel hedgehog helmet hiccup highway hippo
hobby hockey holiday honey horse hotel hungry husky iceberg idea igloo insect invent island ivy jacket
jaguar jasmine jelly jewel jigsaw joke judo juice jumbo jumper jungle kangaroo keyboard kingdom kitchen kite
kitten kiwi koala ladder ladybird lagoon lamp lantern laptop lava leaf lemon library lighthouse lily lion
lizard lobster lollipop lucky lullaby lunch magic magnet magpie mammoth maple marble market mascot meadow
meerkat melody mermaid meteor midnight milk mirror monday monkey monster moon morning moth mouse muffin
museum mushroom music napkin nature necklace nectar needle nest ninja noodle north notebook nugget number
nutmeg oasis oatmeal ocean octopus office olive onion opal opera orange orbit orchard otter oven owl oyster
paddle painter palace pancake panda panther paper parade parcel parsley party pasta peach peacock peanut
pebble pelican pencil penguin pepper piano pickle picnic picture piglet pillow pilot pineapple pirate pizza
planet playground plum pocket poem polar pony popcorn poppy porridge postcard potato pretzel princess
pudding pumpkin puppet purple puzzle pyramid queen question quiet quiz rabbit radio radish railway rainbow
raven reindeer rhino ribbon river robin robot rooster rope ruby ruler sailor salad salt sandwich saturn
sausage scarf school scooter seagull seashell secret seesaw shadow shampoo shark sheep shelf shovel shrimp
silver sister skate sketch skunk sleepy slide sloth smile smooth snail sneeze snorkel snowman sofa soup
space sparkle spider spinach splash sponge spoon spring squid squirrel stamp starfish station statue sticker
stone story strawberry street sugar suitcase summer sunset sunshine surprise swan sweater swing taco tadpole
tango taxi teacher teapot teddy temple tennis thimble thirsty thunder ticket tiger tiny toast tomato tooth
topaz torch tornado toucan tractor traffic train treasure triangle trolley trombone trophy trumpet tuba
tulip tunnel turkey turnip turtle twig twinkle umbrella uncle unicorn uniform universe upstairs valley
vanilla velvet venus video viking village vinegar violet violin visitor volcano voyage waffle wagon walnut
walrus wardrobe water weasel weekend wheel whisker whistle window winter wisdom wolf wombat wonder wooden
world yard yawn yellow yeti yoga yummy zebra zero zigzag zipper zoo
"""

WORDS = tuple(_WORDS.split())
