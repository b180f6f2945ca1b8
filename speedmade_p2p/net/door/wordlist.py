"""The words of table codes: a child can spell them on any keyboard, and no two differ by a single letter."""

_ENGLISH = """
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

_GERMAN = """
abend acker adler affe ahorn alarm album alge alpen ameise ampel ananas angel anorak antenne antwort anzug
apfel aprikose april arbeit arena armband arzt atlas aufgabe aufzug august ausflug auster auto backen
backofen badehose bagger bahnhof balkon bambus banane bande basteln batterie bauch bauer baum baustelle
becher beere beispiel berg besen besuch beton bett beutel biber biene bild birke blase blatt blau blech
bleistift blitz blume boden bohne bonbon boot braten braun bremse brezel brief brille brombeere bruder
brunnen buchstabe bude bunt busch butter dach dackel dame dampfer danke dattel datum daumen decke delfin
denkmal dezember diamant dienstag dino distel doktor domino donner dorf dose drache draht dreieck dreirad
drossel duft dunkel durst dusche efeu eiche eidechse eimer einhorn einkauf eisberg eisen elch elefant elfe
elster eltern enkel ente erbse erdbeere erde erdnuss esel essig eule euro fabrik faden fahne fahrrad falke
familie farbe fasan fasching faultier februar feder feige feld felsen fenster ferien ferkel fernrohr
feuerwehr fichte figur film finger fisch flamingo flasche fleck fliege flocke flosse flugzeug fluss fohlen
forelle forscher foto frage freitag freude freund frieden frosch frucht fuchs funke gabel galopp gans garage
gardine garten gast geburtstag gedicht geheim geist gelb gepard geschenk geschichte gespenst gewitter gipfel
giraffe gitarre glas glitzer globus gold gorilla graben gruppe gummi gurke hafen hagel hahn halle hammer
hamster handschuh handtuch harfe hase haselnuss haus haustier hecht heft heimat heizung helm hemd henne
herbst herz hexe himbeere himmel hirsch hirte hobel hocker holz honig hund hunger hupe husten idee igel iglu
imker insekt insel jacke jaguar jubel judo juli junge kaffee kaiser kakadu kakao kaktus kalender kamel
kamera kamin kanal kaninchen kanne kanu kapuze karneval karotte karpfen karte kartoffel karton kasper
kastanie kater katze keks keller kerze kessel kette kiesel kind kiosk kirsche kissen kiste kiwi klammer
klasse klavier kleber kleeblatt kleid klettern klingel knete knochen knopf knoten koala kobold kobra koch
koffer kokos komet kompass konfetti konzert koralle korb kraft krake kran krebs kreide krokodil krone kuchen
kuckuck kugel kunst kupfer kurve kutsche lachen lachs lager lagune lakritz lama lampe landkarte laterne laub
laufen lawine lehrer leise leiter leopard leuchtturm libelle licht lied lila limonade linde lineal lippe
luftballon lustig lutscher magnet maler malkasten mammut mandarine mandel mango marder markt marmelade
marzipan maschine maske matrose matsch maulwurf meer meister melodie melone mensch messer milch minute minze
mittag mittwoch mond monster montag moos morgen motor murmel muschel museum musik mutig nachbar nachmittag
nacht nadel nashorn natur nebel nektar nelke nest netz nikolaus nilpferd nixe norden note november nummer
nuss obst ofen ohrring oktober olive oper orange orgel orkan osterei ostern otter ozean paddel paket palast
palme panda pantoffel papagei papier paprika park pause pedal pelikan perle pfanne pfeffer pfeife pferd
pfirsich pflanze pflaster pflaume pfote picknick pilot pilz pinguin pirat pizza plakat planet platz pokal
polizei pommes post prinz pudding pudel pullover puma punkt puppe purzelbaum pyramide quadrat qualle quark
quatsch rabe radieschen radio rahmen rakete rasen rassel raupe rechnen regal regen regenbogen regenwurm
reifen rentier rezept riese ring ritter robbe roboter roller rosa rosine rubin rucksack runde saft salami
salat salz samen samstag sand sandale saturn schachtel schaf schatten schatz schaufel schaum schere schiff
schild schinken schirm schlange schleife schlitten schloss schmuck schnabel schnecke schnee schneemann
schnitzel schnur schokolade schrank schraube schreiben schuh schule schwalbe schwamm schwan schwein
schwester schwimmen seehund seerose seestern segel seife seil sekunde senf september sieger silber singen
sirup socke sofa sommer sonne sonntag spagat spargel spaten spatz specht spiegel spiel spinat spinne sport
sprache springen sprudel stachel stadt stall stapel staub stein stempel stiefel stift stimme storch strand
streifen stroh strumpf stuhl stunde sturm sumpf tablett tafel tante tanzen tapete tasche taube taucher taxi
teich telefon tempo tennis teppich theater tiger tomate topf torte torwart traktor trampolin trapez traum
treppe trichter trommel trompete tropfen truhe tuba tukan tulpe tunnel turnen ufer uhu umhang umweg umwelt
unsinn urlaub urwald vanille veilchen ventil verein viereck violett vogel vorhang vulkan waffel wagen wald
walnuss walross wanderer wappen wasser watte wecker weide weizen welle weltall werkzeug wespe westen wetter
wikinger wimpel winter witz woche wohnung wolf wolke wort wunder wunsch wurzel zahl zahnarzt zange zapfen
zauber zaun zebra zeichen zeitung zelt zettel ziege zimmer zimt zirkus zitrone zoo zucker zug zweig zwiebel
zwilling
"""

WORDS = {"en": tuple(_ENGLISH.split()), "de": tuple(_GERMAN.split())}
