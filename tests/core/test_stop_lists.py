"""The shipped stop lists hold function words, and nothing that carries a text's meaning."""

import re
import unicodedata
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "orangecontrib/bagofwords/core/data/stop_words"

# Language: (function words that must be in; negations, judgements, numerals and content
# words that must be out). A model wrote the table.
WORDS = {
    "af": ("die en van is", "nie geen nooit sonder baie goed een dag"),
    "ar": ("في من على أن ان إلى الى", "لا لم لن ليس ما غير بدون ولا جدا جيد فقط واحد"),
    "az": ("və bu ilə üçün", "deyil yox heç olmaz çox yaxşı iki il"),
    "bg": ("и на да се е", "не ни нито няма без много добре само срещу два"),
    "bn": ("এবং ও এই থেকে", "না নয় নেই ছাড়া খুব ভালো দুই কাজ"),
    "br": ("ar an ha eo", "ne ket ebet hep mat bras unan amzer"),
    "ca": ("el de i que és", "no ni mai cap sense molt més bé contra dos"),
    "cs": ("a se na je že", "ne není nejsou ani nic bez jen více dobrý článek"),
    "da": ("og at det er", "ikke ingen aldrig uden meget god kun mod to"),
    "de": ("der die das und ist", "nicht kein keine nie nichts ohne gut sehr nur gegen weg zeit"),
    "el": ("και είναι αυτό ήταν της", "δεν δε μη μην όχι ούτε χωρίς πολύ καλά μόνο δύο"),
    "en": (
        "the of and i it it's i'm we've can will",
        "not no never nor without cannot good well very too more less only against one "
        "us mine up down out off over work",
    ),
    "eo": ("la kaj de estas", "ne nek neniu sen tre pli nur bona du"),
    "es": ("el la de que es", "no ni nada nunca sin muy más bien contra dos estado estados"),
    "et": ("ja on et see", "ei pole mitte ära ilma väga hea ainult kaks"),
    "eu": ("eta da du hau", "ez ezin gabe oso asko gutxi bi"),
    "fa": ("و در به که این است", "نه نیست نمی هیچ هرگز بدون خوب بسیار فقط دو مردم"),
    "fi": ("ja on että se", "ei en et emme eivät eikä ilman hyvä hyvin vain kaksi"),
    "fr": ("le la les est en et", "ne pas jamais rien sans ni bon très plus contre été or état"),
    "ga": ("an na agus tá", "ní ná nach níl níor gan maith cúig"),
    "gl": ("o a de que unha", "non nin sen nunca moi ben máis dous"),
    "gu": ("અને છે આ માટે", "ન ના નથી નહીં વગર ખૂબ ફક્ત બે"),
    "ha": ("da a na ya", "ba babu ban kada sosai biyu"),
    "he": ("של את על הוא", "לא אין אל בלי ללא מאוד טוב רק נגד"),
    "hi": ("के है में और की", "न ना नहीं मत बिना बहुत अच्छा एक दो घर"),
    "hr": ("i je u se da", "ne ni nije nema neće bez vrlo dobro samo dva"),
    "hu": ("a az és hogy", "nem ne sem nincs nélkül jó nagyon csak ellen cikk"),
    "hy": ("և է որ այս", "ոչ չի չէ մի առանց շատ լավ երկու"),
    "id": ("yang dan di ini", "tidak tak bukan belum jangan tanpa sangat baik hanya dua"),
    "it": ("il di che è e", "non né mai senza più molto bene contro stato sei"),
    "ja": ("の に は を ま した んで", "ない せん なく なか ず ぬ ん とても 良い 一 人"),
    "ko": ("그리고 이 수 및", "안 못 아니 없다 않다 매우 좋다 둘 시간"),
    "ku": ("و لە بە û ji", "نە نییە بێ بەبێ زۆر دوو ne bê"),
    "la": ("et in est ad", "non nec neque ne sine bene duo res"),
    "lt": ("ir yra kad į", "ne nei nėra be labai gerai tik prieš du"),
    "lv": ("un ir ar ka", "ne nē nav nedz bez ļoti labi tikai pret divi"),
    "mr": ("आणि आहे या व", "न नाही नये खूप कमी दोन काम"),
    "ms": ("yang dan di ini", "tidak bukan tiada tanpa baik amat dua malaysia bank"),
    "ne": ("र छ पनि को", "न छैन होइन थिएन बिना धेरै राम्रो दुई समय"),
    "nl": ("de het een van is", "niet geen niets nooit zonder goed zeer meer tegen twee"),
    "no": ("og i det er å", "ikke ikkje ingen aldri uten meget god bare mot to"),
    "pl": ("i w się na jest", "nie ani nic nigdy bez bardzo dobrze tylko dwa roku"),
    "pt": ("o de que é em", "não nem nunca sem muito mais bem só estado"),
    "ro": ("și si în de este să", "nu nici nimeni fără fara foarte bine mai prea doi"),
    "ru": ("и в на что её ее", "не нет ни без нельзя очень хорошо только два жизнь человек"),
    "sk": ("a sa na je že", "nie ani nič bez veľmi dobre len viac dva"),
    "sl": ("in je se na da", "ne ni nič nikoli brez zelo dobro samo dva leto"),
    "so": ("iyo oo ka waa", "ma aan maya aad laba"),
    "sr": ("i je da и је да", "ne nije bez dobro samo не није без добро само"),
    "st": ("le ho ka hore", "ha che ntle haholo motho"),
    "sv": ("och att det är", "inte icke ej ingen aldrig utan mycket bra bara mot två"),
    "sw": ("na ya wa kwa", "si sio hapana bila sana zaidi moja watu"),
    "th": ("และ ที่ ของ ใน", "ไม่ ไม่มี มิ อย่า มาก ดี หนึ่ง วัน"),
    "tl": ("ang ng sa mga", "hindi di huwag wala walang mahusay masyado dalawa"),
    "tr": ("ve bir bu için", "değil yok hiç olmaz çok iyi daha sadece iki on"),
    "uk": ("і в на що це", "не ні немає без дуже добре більш тільки два"),
    "ur": ("کے کی میں ہے اور", "نہ نہیں مت بغیر بہت اچھا ایک دو"),
    "vi": ("và của là các", "không chưa chẳng đừng rất tốt hay quá chỉ một người"),
    "yo": ("àti ní tí àwọn", "kò kì má púpọ̀ ọjọ́"),
    "zh": ("的 了 和 是 在 這", "不 没 沒 没有 无 非 别 很 好 太 只 一 人"),
    "zu": ("futhi ukuthi uma", "cha akekho kahle kakhulu umuntu"),
}


def lines(language):
    return (FOLDER / f"{language}.txt").read_text(encoding="utf-8").splitlines()


def words(language):
    return [word for line in lines(language) if not line.startswith("#") for word in line.split()]


def nfc(text):
    return unicodedata.normalize("NFC", text)


def test_every_list_is_checked():
    assert {path.stem for path in FOLDER.glob("*.txt")} == {*WORDS, "NOTICE"}


def test_every_list_is_credited_once():
    notice = (FOLDER / "NOTICE.txt").read_text(encoding="utf-8")
    credited = re.findall(r"^\S.*: ((?:[a-z]{2} )*[a-z]{2})$", notice, re.MULTILINE)
    assert sorted(" ".join(credited).split()) == sorted(WORDS)


@pytest.mark.parametrize("language", WORDS)
def test_format(language):
    assert lines(language)[0].startswith("# Source: ")
    entries = words(language)
    assert 30 <= len(entries) == len(set(entries))
    for word in entries:
        assert word == nfc(word.lower())
        assert all(unicodedata.category(c)[0] in "LM" or c in "'-\u200c" for c in word), word


@pytest.mark.parametrize("language", WORDS)
def test_commonest_function_words_are_in(language):
    assert not set(nfc(WORDS[language][0]).split()) - set(words(language))


@pytest.mark.parametrize("language", WORDS)
def test_words_with_meaning_are_out(language):
    assert not set(nfc(WORDS[language][1]).split()) & set(words(language))


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        ("en", "n't"),
        ("de", "^(kein|nicht|nie)"),
        ("fa", "^(نمی|نیست|نبود|ندار|نشد)"),
        ("ja", "ない|なか|なく|せん|ず"),
        ("ko", "않|없|아니|못"),
        ("th", "ไม่"),
        ("zh", "[不没沒无無非未别別否]"),
    ],
)
def test_no_word_contains_a_negation(language, pattern):
    assert not [word for word in words(language) if re.search(pattern, word)]


@pytest.mark.parametrize(
    ("language", "pattern"), [("el", "σ$"), ("ro", "[şţ]"), ("fa", "[يك]"), ("ur", "[يك]")]
)
def test_words_are_spelled_as_in_real_text(language, pattern):
    assert not [word for word in words(language) if re.search(pattern, word)]


@pytest.mark.parametrize("language", ["ca", "fr", "ga", "it"])
def test_elided_fragments_are_left_to_the_code(language):
    assert not {"b", "c", "d", "j", "l", "m", "n", "s", "t", "qu", "dell"} & set(words(language))


@pytest.mark.parametrize("language", ["ja", "th", "zh"])
def test_unspaced_scripts_list_single_segments(language):
    breakers = pytest.importorskip("icu4py.breakers")
    assert not [word for word in words(language) if len(list(breakers.WordBreaker(word, "en"))) > 1]
