// Made by scripts/make-english-words.ts from SCOWL, Copyright 2000-2011 by Kevin Atkinson.
// Permission to use, copy, modify, distribute and sell these word lists, the associated scripts,
// the output created from the scripts, and its documentation for any purpose is hereby granted
// without fee, provided that the above copyright notice appears in all copies and that both that
// copyright notice and this permission notice appear in supporting documentation. Kevin Atkinson
// makes no representations about the suitability of this array for any purpose. It is provided
// "as is" without express or implied warranty.

/** The English words whose keys also spell Hangul syllables, as `work` spells 재가. */
export const ENGLISH_WORDS: ReadonlySet<string> = new Set(
  `abaci aback abacus abash abel abridgment absent absorb absorbency absorbent absorbs absurdity aha
  ahab ahem ai aid air airbrush airfield airman airmen airsick airtight airy aisha ala alabama
  alabaman alabamans alan alana alarm alarms alaska alaskan alaskans alcmena alcoa aldan alden aldo
  ale aleichem alejandro aleutian alfalfa algieba alright also alt altaba altai altair altho altman
  alto altos am ama amado amaru amati amatory ameba amen amend amendment amt an ana anabel anal
  anathema ancient and andaman andy aneurism aneurisms aneurysm aneurysms angel angela angels angry
  angus anshan ansi ansis ant antananarivo anthem anthems anti antigua antis antisocial antiviral
  antivirals antivirus anzus apatosaurus apr apricot apt auden audi audit auditor auditory aught
  augment augur augury augustus aural auricle auth authenticity authority autism auto autos ayala
  cbs chair chairman chairmen chan chancy chanel chaney chang changsha chant chantey chanty chaos
  chap chapel chapels chaps chapt charisma charity charley charm charms chary chasity chasm chasms
  chem chen cheney chris christi christian christians christy cia cid cis cisco city clack clacks
  clair clam clams clan clancy clang clangor clans clap claps clarify clarity clark clarke clash
  clasp clasps claudia claus clavicle clawback clay clayey clean cleans clem clematis clemency
  clemens clement clench cleo clerk clerks clvi clxi coach coal coals cochran cock cockfight
  cockroach cocks cocoa cod codependency codependent codfish codify cody coral corals cordial
  cordials corey corfu cork corks corm cormack corms corn corneal corns corot corp corps corridor
  cortland corvus cory cosign cosignatory cosigns cosy cot cowhand cowl cowley cowls cozy cpa cpr
  curb curbs curl curls cusp cusps custodial custodian custodians custody cutback cutbacks cuticle
  cutlery cyclamen cyclamens cycle cyrus dhaka dharma dhoti dhotis dhs dial dials diana diane diary
  dick dickens dickey dicks did dido diem diffident dig dirk dirks dirty dis disband disbarment
  disco discos discus disenchant disenchantment disentanglement disfigurement dish disk disks
  dismal dismantle dismay dismays disney disorient disown disowns disparity dispel dispels
  dissident disturb disturbs ditch ditto dittos ditty divisor divot dix dixieland django dmz dna
  dns do doa dock docks dodgy dodo dodos dogma dogmatism dorian doris doritos dork dorks dorm
  dormancy dormant dorms dory dos dot doth dothan dotty down downright downs downtown downturn
  downturns dps dpt dual duane duck ducks dud dudley duel duels duffy dug duran durant durban
  durham durhams dusk dustman dustmen dustpan dustpans dusty dutch duty dyspepsia ebay eben ebro
  ehs eight eighth eighths eighty eke ekg elam elegy element elemental elena elf elfish elvish
  elway emend emeritus emery ems emt enamel enamels enchant enchantment end endowment enema england
  enrich enrico ensign ensigns entanglement enthral enthrals entitle entitlement entity entry envy
  epa epcot euro euros eustis euthanasia eyck eyelash fha fidel fido fiduciary field fieldwork
  fiend fiendish fight figma figment fir fireman firemen firm firmament firms firth firths fish
  fisk fit fitch fixity fla flab flack flacks flair flak flake flamenco flamencos flan flap flaps
  flash flask flasks flavor flay flays fmri fms foal foals foam foams foch foci focus fofl foghorn
  foghorns fogy for foray forays forehand foreign foreman foremen forgo forgot fork forks form
  formal formals forms forth forthright forthwith fortify forty fowl fowls foxy fuchs fuchsia fuck
  fucks fud fuel fuels fur furl furls furor furry fury fussy fustian fusty futurity ghana ghanaian
  ghent ghq giant giddy gielgud gienah gigo girl girlfriend girls gish glacial gladiator
  gladiatorial gladys gland glaxo glen glendale glens gmt gnarl gnarls gnash gnawn gnp go goa goal
  goals god godot godthaab gordian goren gorey gorp gorps gory gosh gospel gospels got gotcha goth
  gotham goths gown gowns gpa gps gpt guam guayama gurney guru gurus gus gush gusto gusty gut gutsy
  guttural gutturals guzman gyro gyros quake quantify quantity quay quays quench quran rhapsody
  rhetorician rhetoricians rho rich richthofen rick rickey ricks ricksha rico rid riel rifleman
  riflemen right rigid rigidity rigor risen risk risks ritual rituals ritzy rma rna roach roadmap
  roam roams roan roans rocha rock rocks rococo rod rodent rodeo rodeos rodney rodrick rodrigo rofl
  rory rosemary rosendo rosy rot roth rotor rowland roxy rps ruddy rudy rue ruffian ruffians rufus
  rural rush rusk rusks russia russian russians russo rustbelt rusticity rustle rusty rut rutan
  ruth ryan shack shacks shadowy shady shah shahs shaka shake shakedown shakedowns shaken shale
  shalt sham shaman shamans shamrock shamrocks shams shana shandy shane shanghai shanty shantytown
  shantytowns shari shariah sharif shark sharks sharp sharpen sharpens sharps shavian shawl shawls
  shawn shawna sheba shebang shekel shekels shelf shenandoah shlep shleps shrek shriek shrieks
  shtick shticks siam sian sick sicken sickens sicks sid sidney siemens sigh sighs sight sigma sign
  signal signals signatory signs sir siren sirens siri sis sisal sissy situ skepticism sla slab
  slabs slack slacken slackens slacks slake slam slams slang slangy slant slap slaps slapstick
  slash slashdot slavish slay slays sleigh sleighs slept sleuth sleuths slr smack smacks smash
  smelt sms snack snacks snafu snafus snake snap snaps snark snarks snarl snarls sneak sneaks so
  soak soaks soap soaps social socials sock socks socorro sod soddy softy sordid sorority sorry sos
  sot soto sottish sown spa spacial spacy spake spam spams span spans spark sparks spasm spasms
  spatial spawn spawns spay spays spelt spend spent sprang spray sprays spry suavity such suck
  sucks sudan sudo sudsy sufficiency sufficient sufi sufism survivor susan susana suspend suzy
  sydney syrian syrians tba tbsp thai than thant tharp theism them theme then theorem theorems
  theory they tho thorn thorns thoth thrifty throaty throttle throwback throwbacks thrown thru
  thrush tia tick ticks tidal tidy tight tighten tightens tirana tiro tiros tisha tishri tit titan
  titans titian title tito tittle titus tls tnt to toady tod today toddy todo todos toffy tofu togo
  tor torah torahs torch torment tormentor torn tornado tornados torrid torsi torso torsos torus
  tory tot total totals totem totems toto town towns townsend townsman townsmen towpath towpaths
  toxicity tps tuck tucks tudor turban turbans turducken turduckens turgid turgidity turk turkey
  turks turn turns turtle tush tusk tusks tussock tussocks tut tutor tutorial tutorials tutsi tutu
  tutus tyrant tyro tyros vba vhf vhs vial vials viand vientiane vigor viral vireo vireos virgo
  virgos virtual virus visigoth visitor visor visual visuals vito vitus vivian vivify vizor vlf
  vodka whack whacks whale wham whams when whens whey who whorl whorls wick wicks widen widens
  width widths wield wifi wight wiry wis wish wisp wisps with withal wmd wordy work workday
  workdays works world worm worms worn worry worth wot wotan xlsm xml xor zorch zorn zorro zosma`.split(
    /\s+/,
  ),
)
