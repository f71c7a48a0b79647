"""Words of grammar that the short lists of stop words keep: "wants", "now", "against", "other".

A model wrote the lists. They match only as written, since their stems are also those of subjects:
Swedish "vill" (wants) has the stem of "villa".
"""

FILLER_WORDS = {
    "de": """
        bereits heute gestern nun weiter weitere weiterhin natürlich insbesondere besonders gegen
        zwar einmal erst erste ersten erster zweitens letzte letzten würde würden wäre hätte könnte
        sollte müsste darf dürfen tun getan jedoch deshalb daher trotzdem außerdem sogar vielleicht
        eher fast kaum überhaupt halt eben bisschen manchmal meist einige andere anderen gleich
        sofort genau große großen groß wichtig möglich notwendig denke glaube weiß
    """,
    "fr": """
        qu été être avoir eu également aussi alors ainsi donc puis ensuite enfin cependant pourtant
        toutefois seulement surtout notamment même autre autres tel telle tels certains certaines
        quelques plusieurs chaque contre aujourd hui aujourd'hui hier maintenant ici là années année
        premier première dernier dernière peut peuvent pouvoir pourrait doit doivent devrait veux
        voudrais vouloir pense crois sais voir vu mis mise mettre prendre pris donné grand grande
        important possible nécessaire cas ça
    """,
    "es": """
        ahora hoy ayer aquí allí así también además entonces luego embargo aunque aún todavía
        incluso casi quizás especialmente tanto tan mismo misma otro otra otros otras cada algunos
        algunas varios contra puede pueden poder podría debe deben debemos debería quiero quiere
        quisiera creo parece sé sabemos ver hay hecho dicho va ir gran grande mayor primer primero
        primera último última años veces importante posible necesario caso parte claro
    """,
    "it": """
        dell all nell dall sull quest oggi ieri ora adesso poi quindi però tuttavia pertanto inoltre
        anche così quasi forse soprattutto proprio stesso stessa altro altra altri altre ogni alcuni
        alcune qualche contro può possono possa potrebbe deve devono dobbiamo dovrebbe occorre
        bisogna vorrei voglio vuole credo penso sembra tratta visto dato detto va andare grande
        prima primo secondo ultimo anni volte importante possibile necessario caso parte modo certo
    """,
    "pt": """
        agora hoje ontem aqui assim também além então depois porém contudo embora apenas quase
        talvez sobretudo tanto tão tal mesmo mesma outro outra outros outras cada qualquer alguns
        algumas vários contra pode podem poder poderia deve devem devemos deveria quer quero
        gostaria penso acho parece sei saber ver vai ir feito ficou grande maior primeiro primeira
        segundo último anos vezes importante possível necessário preciso caso parte forma facto fato
        pra
    """,
    "nl": """
        wil wilt willen wilde zou zouden moet moeten moest mag kunnen kon nu eens al wel even toch
        dus immers echter vooral zelfs misschien bijna gewoon eigenlijk natuurlijk verder toe tegen
        vandaag gisteren haar hun andere ander elke enkele aantal zeggen zei gezegd geven gegeven
        nemen laten doen gedaan zien vind vinden denk weet weten krijgen kreeg blijven houden
        stellen staat komt betreft eerste tweede laatste groot grote belangrijk mogelijk nodig geval
        beetje
    """,
    "sv": """
        vill ville vilja kommer komma kom skulle borde behöver får fick kunna kunde nu redan sedan
        idag igen även också endast verkligen helt särskilt kanske nästan ändå dock därför slutligen
        fram upp ut ner mot inför framför vår våra andra annan annat många vissa olika hela samma
        säga säger ta tar ge ger se tror tycker anser vet gäller går gå första senaste stor stora
        viktigt möjligt nödvändigt år gång sätt del
    """,
    "da": """
        vil ville ønsker gerne kommer komme kom have skulle bør kunne får fik nu allerede endnu
        siden igen også helt lige netop nemlig måske næsten dog derfor endelig ud op ned mod vores
        andre anden andet mange visse forskellige hele samme sige siger tage tager give giver se
        tror synes mener finder ved går gå første sidste stor store vigtigt muligt nødvendigt år
        gang måde del
    """,
    "no": """
        vil ville ønsker gjerne kommer komme kom skulle bør burde kunne får fikk nå allerede ennå
        siden igjen også helt ganske kanskje nesten likevel derfor ut opp ned mot våre andre annen
        annet mange ulike hele samme si sier ta tar gi gir se tror synes mener vet går gå første
        siste stor store viktig mulig år gang måte del
    """,
    "fi": """
        eivät emme ette et eikä ettei nyt sitten näin niin juuri edelleen myös lisäksi lopuksi
        toiseksi samalla erityisesti esimerkiksi ainoastaan ehkä melko aika ihan vastaan uudelleen
        viime tänään olevan olemassa ollen olisi voi voisi voidaan pitää pitäisi täytyy tulee haluan
        haluaisin haluamme mielestäni mieltä sanoa tehdä tehtävä antaa saada koskevan kannalta
        puolesta avulla aikana yhteydessä huomioon esille kyse asia asiassa asioita tapauksessa
        tavalla osa yksi kaksi oman sellaisia tärkeä tärkeää vuoden
    """,
    "sl": """
        lahko niso nisem nismo bodo more morejo morem mora morali treba potrebno ce ze se le tudi
        spet potem danes včeraj seveda sploh sicer vsaj recimo mogoče verjetno celo niti prav itak
        naprej skupaj oz no zaradi proti kakšen kak tak tako tisti tiste tole nek neki nekaj nekdo
        nekateri vsak vsako drugi ostali sami naši njihovi njimi toliko koliko enako najbolj vem
        vidim upam želim pravi povedal pomeni naredi prišel dobil velik prvi zadnjih dolgo jasno
        primeru
    """,
    "hr": """
        može mogu mora treba trebao hoće želim mislim znam kaže rekao nisu nisam sada sad danas onda
        opet također možda čak baš ipak uopće naravno zbog protiv neki nešto svaki drugi takav kakav
        prvi velik godine put
    """,
    "pl": """
        można może mogę musi trzeba powinien chcę chce myślę wiem mówi teraz dziś dzisiaj potem
        znowu również także chyba nawet jednak właśnie raczej trochę wcale oczywiście jakiś coś
        każdy inny inne taki pierwszy duży lat
    """,
    "cs": """
        může mohu můžu lze musí třeba chci chce myslím vím říká nejsou teď dnes potom pak znovu také
        taky asi snad však ale právě spíš trochu vůbec samozřejmě nějaký něco každý jiný další
        takový první velký let
    """,
    "ru": """
        может могу должен хочу хотел думаю знаю говорит сейчас теперь сегодня потом снова опять
        также тоже даже однако именно вообще конечно почти вроде какой что-то каждый другой такой
        свой первый большой лет
    """,
    "uk": """
        може можна можу треба потрібно повинен хочу думаю знаю каже зараз тепер сьогодні потім знову
        також теж навіть проте саме взагалі звичайно майже якийсь щось кожен інший такий свій перший
        великий років
    """,
}
