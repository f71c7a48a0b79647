"""Words that name no subject: praise, blame, degree, negation, and the commonest verbs.

The lists of stop words keep these, since they tell a classifier much. A model wrote the lists.
Each word stands for the forms that share its stem or lemma, so it is given in a short form.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from orangecontrib.bagofwords.analysis.themes.filler_words import FILLER_WORDS
from orangecontrib.bagofwords.core.forms import FormRules
from orangecontrib.bagofwords.core.languages import LANGUAGES
from orangecontrib.bagofwords.core.sequences import Sequences, is_in, strings, to_numpy
from orangecontrib.bagofwords.core.stop_words import STOP_LISTS, stop_words_of

_WORDS = {
    "en": """
        good better best great excellent awesome amazing fantastic wonderful superb outstanding
        perfect nice fine ok okay cool neat brilliant terrific fabulous incredible exceptional
        decent beautiful impressive impressed love like enjoy happy pleased glad satisfied wow
        recommend favorite favourite super superior pleasant fun thank please bad worse worst poor
        terrible awful horrible lousy suck crap crappy junk rubbish hate dislike disappoint annoy
        useless mediocre unhappy sorry unfortunately shame problem issue complaint pro con lack
        very really quite pretty extremely highly totally absolutely definitely fairly somewhat
        slightly relatively especially actually simply probably maybe perhaps rather too much many
        more most less least few fewer lot bit little enough just only even still already almost
        always never ever often sometimes usually again once twice now yet soon far well overall
        no not none nothing nobody neither nor without cannot can't cant don't dont doesn't doesnt
        didn't didnt isn't wasn't aren't weren't won't wouldn't couldn't shouldn't haven't hasn't
        hadn't im ive yes yeah oh lol etc na up down out off over under back away around above below
        along behind beyond against instead else anyway otherwise unless whatever whenever own same
        thing stuff something anything everything someone anyone everyone anybody everybody way
        kind sort one two three four five ten first last next new old high low big huge long real
        get got gotten make made take took taken give gave given go goes going went gone come came
        keep kept let put say said tell told ask think thought know knew known want need wish hope
        see saw seen seem find found try use done feel felt able sure right wrong bought buy
        improve proper different several whole idea reason day week month year today ago
        time work look pros cons due n't ll ve re wo ca
    """,
    "de": """
        gut besser beste super toll prima klasse spitze top perfekt hervorragend ausgezeichnet
        wunderbar schön genial ok okay zufrieden begeistert empfehlen empfehlenswert lieben gern
        gefallen gefällt danke bitte schlecht schlimm schrecklich furchtbar mies enttäuscht
        enttäuschend leider problem sehr ganz echt wirklich total absolut ziemlich viel mehr wenig
        etwas immer nie oft wieder schon noch nur mal einfach nicht nichts kein ohne ja nein alles
        machen geben gibt gehen geht kommen kam finden sagen neu jetzt zwei drei tag woche jahr
        will wollen möchte möchten brauchen bekommen lassen dafür dabei allerdings eigentlich
    """,
    "fr": """
        bon bonne bien mieux meilleur super génial excellent parfait top beau belle magnifique
        parfaite mauvaise déçue
        formidable agréable sympa content satisfait ravi aime adore recommande merci bravo mauvais
        mal nul nulle horrible pire déçu décevant dommage problème très trop vraiment assez plutôt
        beaucoup peu plus moins toujours jamais souvent encore déjà pas ne n' non oui rien sans
        aucun tout chose faire fait faut dire dit aller va nouveau deux trois jour semaine an fois
    """,
    "es": """
        buen bueno bien mejor excelente genial perfecto estupendo fantástico maravilloso increíble
        bonito súper super encanta gusta contento satisfecho recomiendo recomendable gracias favor
        mal malo peor pésimo horrible terrible fatal decepcionado problema muy mucho poco más menos
        demasiado bastante realmente siempre nunca ya solo no sí nada sin ningún todo cosa hacer
        hace tener tiene decir dar nuevo dos tres día semana año vez
    """,
    "it": """
        buon buono bene meglio migliore ottimo eccellente perfetto fantastico bello bellissimo
        stupendo super top piace adoro contento soddisfatto consiglio consigliato grazie male
        cattivo brutto pessimo peggio orribile terribile deluso purtroppo problema molto troppo poco
        più meno davvero veramente abbastanza sempre mai già ancora solo non no sì niente nulla
        senza nessun tutto cosa fare fatto dire nuovo due tre giorno settimana anno volta
    """,
    "pt": """
        bom boa bem melhor ótimo óptimo excelente perfeito fantástico maravilhoso incrível lindo
        legal super top adorei amei gosto satisfeito recomendo obrigado parabéns favor mau má mal
        ruim pior péssimo horrível terrível infelizmente problema muito pouco mais menos demais
        bastante realmente sempre nunca já ainda só não sim nada sem nenhum tudo coisa fazer faz
        dizer dar novo dois três dia semana ano vez
    """,
    "nl": """
        goed beter best prima top super geweldig uitstekend perfect fantastisch mooi leuk fijn ok
        tevreden blij aanrader bedankt graag slecht vreselijk waardeloos teleurgesteld jammer helaas
        probleem heel erg zeer echt veel meer minder weinig altijd nooit vaak weer nog alleen niet
        niets niks geen zonder ja nee alles maken gaan gaat komen nieuw twee drie dag week jaar keer
    """,
    "sv": """
        bra bättre bäst toppen super utmärkt perfekt fantastisk fin trevlig nöjd älskar gillar tack
        rekommenderar dålig sämre sämst hemsk besviken tyvärr problem mycket väldigt riktigt ganska
        lite mer mindre alltid aldrig ofta bara inte ingen inget utan ja nej allt göra få ny två dag
    """,
    "da": """
        god godt bedre bedst super fremragende perfekt fantastisk fin dejlig tilfreds elsker tak
        anbefale dårlig værre elendig skuffet desværre problem meget rigtig virkelig lidt mere
        mindre altid aldrig ofte kun ikke ingen intet uden ja nej alt gøre få ny to dag
    """,
    "no": """
        god godt bra bedre best super utmerket perfekt fantastisk fin flott fornøyd elsker liker
        takk anbefale dårlig verre elendig skuffet dessverre problem veldig mye virkelig litt mer
        mindre alltid aldri ofte bare ikke ingen uten ja nei alt gjøre få ny to dag
    """,
    "pl": """
        dobry dobrze lepszy lepiej najlepszy super świetny doskonały idealny wspaniały fajny ok
        zadowolony polecam lubię dziękuję proszę zły źle słaby gorszy okropny fatalny niestety
        problem bardzo naprawdę zbyt dużo mało więcej mniej zawsze nigdy często już jeszcze tylko
        nie tak nic bez brak wszystko nowy dwa dzień rok raz
    """,
    "cs": """
        dobrý dobře lepší nejlepší super skvělý výborný perfektní úžasný pěkný ok spokojený líbí
        doporučuji děkuji prosím špatný horší hrozný bohužel problém velmi moc opravdu příliš hodně
        málo více méně vždy nikdy často už ještě jen ne není ano nic bez žádný vše nový dva den rok
    """,
    "sl": """
        dober dobro boljši najboljši super odličen krasen čudovit lep vredu ok zadovoljen všeč bravo
        priporočati hvala prositi slab slabo grozen obupen razočaran žal problem težava zelo res
        preveč veliko malo več manj bolj vedno nikoli že še samo ne ni ja nič brez noben ves imeti
        iti dati reči vedeti misliti nov en dva dan leto zdaj sedaj tako pač
    """,
    "hr": """
        dobar dobro bolji najbolji super odličan izvrstan savršen lijep ok zadovoljan sviđa hvala
        preporučujem molim loš gori užasan grozan nažalost problem vrlo jako stvarno previše puno
        mnogo malo više manje uvijek nikad već još samo ne nije nema ništa bez sve nov dva dan
    """,
    "ru": """
        хороший хорошо лучше лучший отличный прекрасный замечательный супер классный идеальный
        нормальный доволен довольна нравится понравился люблю рекомендую советую спасибо пожалуйста
        плохой плохо хуже ужас ужасный отвратительный сожалению проблема очень слишком совсем много
        мало больше меньше всегда никогда часто уже еще только просто не нет да ничего без все
        делать сделать сказать хотеть можно нужно надо новый два день год раз
    """,
    "uk": """
        добрий добре гарний кращий краще найкращий відмінний чудовий супер задоволений подобатися
        рекомендувати дякую поганий погано гірше жахливий жаль проблема дуже надто багато мало
        більше менше завжди ніколи вже ще тільки просто не ні немає так нічого без все новий день
    """,
    "tr": """
        iyi güzel harika mükemmel süper muhteşem başarılı memnun beğendim tavsiye teşekkür lütfen
        ederim kötü berbat rezalet maalesef sorun çok daha en az fazla gerçekten gayet biraz hep hiç
        asla sadece değil yok var evet hayır şey yeni iki gün yıl
    """,
    "fi": """
        hyvä hyvin parempi paras loistava erinomainen mahtava täydellinen kiva ok tyytyväinen kiitos
        suosittelen huono surkea kamala pettynyt valitettavasti ongelma todella erittäin tosi liian
        paljon vähän enemmän aina koskaan usein jo vielä vain ei en kyllä mitään ilman kaikki uusi
    """,
    "id": """
        bagus baik mantap keren hebat sempurna oke ok puas suka senang terima kasih tolong buruk
        jelek kecewa parah masalah sangat banget sekali terlalu cukup lebih kurang banyak sedikit
        selalu sering lagi hanya tidak tak gak bukan belum ya tanpa semua baru dua hari
    """,
    "ar": """
        جيد ممتاز رائع جميل أفضل افضل حلو أحب أنصح شكرا سيء سيئ أسوأ للأسف مشكلة جدا كثير قليل أكثر
        أقل دائما أبدا فقط لا لم لن ليس غير نعم بدون شيء جديد يوم
    """,
    "zh": """
        好 很好 不错 棒 很棒 优秀 完美 满意 喜欢 推荐 谢谢 差 很差 坏 糟糕 失望 垃圾 问题 很 非常 太
        真 真的 挺 比较 特别 更 最 多 少 有点 还 不 没 没有 不是 一般 可以 觉得 感觉 希望 东西 说 用
    """,
    "ja": """
        良い よい いい 良 最高 素晴らしい 素敵 満足 好き おすすめ ありがとう 悪い 最悪 残念 問題
        とても すごく かなり 本当に ちょっと 少し もっと あまり ない なく 思う 思い 思 今 私 自分
        気 見 人 使 使う 使い 使え 使わ 行 言 持 考え 多い 時 非常 笑 的 何 年 分 最近 様々
    """,
}

#: The codes of the languages that have a list.
GENERAL_LISTS = tuple(_WORDS)
#: Alone they say nothing, but "set up", "out of stock" and "easy to use" do.
_FIT_FOR_PHRASES = ("up", "down", "out", "off", "use", "time", "work", "day")


def merged_forms(language: str | None) -> FormRules:
    """By stem, which is quick, or else by lemma."""
    row = LANGUAGES.get(language or "")
    kind = "stems" if row and row.stemmer else "lemmas" if row and row.lemmatizer else "kept"
    return FormRules(kind, language)


def are_general(terms: Sequence[str], language: str | None) -> np.ndarray:
    """For each word or phrase: whether it names no subject, or is a phrase with praise in it."""
    listed, forms = _WORDS.get(language or "", "").split(), merged_forms(language)
    words = Sequences.split(pc.utf8_lower(strings(terms)))
    # A shorter word with the same stem is another word: "Excel" is no form of "excellent".
    listed.sort(key=len)
    which = pc.index_in(forms.keys(words.items), forms.keys(strings(listed))).fill_null(-1)
    least = np.array([*map(len, listed), np.inf])[to_numpy(which)]
    is_listed = to_numpy(pc.utf8_length(words.items)) >= least - 1
    stop_words = stop_words_of(str(language), False) if language in STOP_LISTS else ()
    is_stop = is_in(words.items, [*stop_words, *FILLER_WORDS.get(language or "", "").split()])
    # Japanese writes its grammar in hiragana, and its subjects seldom so.
    is_stop |= to_numpy(pc.match_substring_regex(words.items, r"^\p{Hiragana}{1,4}$"))
    spoils = is_listed & ~is_in(words.items, _FIT_FOR_PHRASES)
    counts = words.count()
    found = (counts @ spoils.astype(int) > 0) | (counts @ (~is_listed & ~is_stop).astype(int) == 0)
    # As a bag of n-grams has them: "the app", "app is".
    filled = np.flatnonzero(words.lengths)
    for ends in (words.offsets[filled], words.offsets[filled + 1] - 1):
        found[filled] |= is_stop[words.ids[ends]]
    return found
