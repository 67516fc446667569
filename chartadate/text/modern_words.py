"""Everyday words as they are spelled today, chosen because scribes seldom spelled them so."""

_BY_LANGUAGE = {
    "English": """a about after also an and are as at be because been before but by can could do
        does for from has have his how if into is it its more new not of on one or our people
        please should some than that the their them there these they this to very was we were what
        when which while who will with would you your""",
    "Norwegian and Danish": """allerede av bare ble blev blir bliver blitt blevet både dette disse
        dem deres derfor eller etter fordi får gjør gør går hadde havde har hele hun hva hvad hvis
        hvor hvordan ifølge ikke ikkje jeg kanskje kunne litt lidt mange mellom mellem mener mer
        mye meget må noe noen noget nogle ny nye nyt nytt nå når og også opp på rundt seg selv sier
        siger skulle så ved veldig vært været våre vores å år året""",
    "Swedish": """att av bara bli blev blir både detta där därför då efter eftersom enligt ett
        från får för går gör hade har hon hur här inte jag kanske kommer mellan mycket många måste
        nya nytt någon något när och också på sedan ska skulle så säger till upp utan vad varit
        även än är år året över""",
    "German": """aber auch auf aus bei beim bereits dann das dass diese dieser durch eine einem
        einen einer für gibt hat hatte heute ihre im immer ist jahr jahre jahren jetzt kann können
        mehr muss nach neue neuen nicht noch nur schon sehr sein sich sie sind soll sollen und vom
        von vor wenn werden wie wieder wir wird wurde wurden zu zum zur zwei zwischen über""",
    "Dutch": """aan alleen bij daar dit echter een gaan geen hebben heeft het hij hun jaar kunnen
        maar meer moet moeten naar niet nieuwe nog omdat ook tijdens tussen uit veel volgens voor
        waar wij wordt worden zal ze zich zij zijn zo zoals zou""",
    "French": """ainsi alors année ans après au aujourdhui aussi aux avait avec beaucoup cela cest
        cette comme dans depuis déjà des du dun dune elle être ete était fait ils leur mais même
        nous nouveau peut plus pour selon sera sont sur très une vous""",
    "Spanish": """además ahora año años aunque cuando del desde después donde el ella está están
        fue había hacer han hasta hay hoy las los muy más nuevo pero puede según sido sin también
        tiene una y ya""",
    "Portuguese": """ainda ano anos após até com das depois dos ela ele em está estão foi hoje há
        isso já mais muito na no novo não pela pelo pode quando será seu sua são também tem um uma
        você""",
    "Italian": """anche ancora anni che ci così degli dei del della delle dopo gli ha hanno il loro
        molto nel nella non nuovo oggi perché più può questa questo sarà sono stato sul sulla tra
        una è""",
}
MODERN_WORDS = tuple(sorted({word for words in _BY_LANGUAGE.values() for word in words.split()}))
