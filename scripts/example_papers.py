"""Makes the example's folder of papers. Their text was written for it, and reports no research."""

from pathlib import Path

from scripts.typeset import typeset

FOLDER = Path(__file__).parent.parent / "orangecontrib" / "bagofwords" / "tutorials" / "papers"

OPENING = (
    "This is an example paper. It was written to show how papers are imported and compared, and "
    "the findings in it are only for illustration. We first describe the question, then the "
    "methods that were used, and finally the results and their limits."
)
CLOSING = (
    "These results come from a small number of experiments, and different conditions may have "
    "different effects. Further work is needed before firm conclusions can be drawn. The data "
    "are described at doi:10.5555/example.12 and in the supplement.\n"
    "References\n"
    "A handbook of methods in immunology. Example Press, 2019.\n"
    "Statistics for the laboratory, second edition. Example Press, 2021."
)

PAPERS = {
    ("T cells", "Exhaustion of T-cell responses in tumours"): (
        "A T-cell that meets its antigen for weeks on end loses the ability to kill. This state, "
        "called exhaustion, is marked by the inhibitory receptor PD-1. We followed CD8 lymphocytes "
        "in growing tumours and found that exhaustion deepened as PD-1 accumulated. Checkpoint "
        "blockade restored cytotoxic function only in lymphocytes that still divided. The T-cell "
        "receptor of these clones recognised tumour antigen with high affinity. Late exhaustion "
        "could not be reversed, so checkpoint therapy should begin early."
    ),
    ("T cells", "Checkpoint blockade and T-cell clones"): (
        "Checkpoint therapy with antibodies against PD-1 helps some patients and not others. We "
        "sequenced the T-cell receptor of lymphocytes in tumours before and after blockade. In "
        "patients who responded, new CD8 clones entered the tumour and replaced those that showed "
        "exhaustion. The new clones were cytotoxic and specific for tumour antigen. Blockade of "
        "PD-1 thus seems to recruit a fresh T-cell response. Counting clones in the blood might "
        "predict who will benefit from checkpoint therapy."
    ),
    ("T cells", "How vaccines build T-cell memory"): (
        "After a vaccine, each T-cell that recognises the antigen divides into thousands of "
        "effector lymphocytes. Most die, and a few remain as memory. We tracked CD8 and CD4 clones "
        "for a year after vaccination. Memory lymphocytes settled in the lymph nodes and responded "
        "within hours to a booster. Clones whose T-cell receptor bound the antigen only moderately "
        "gave the most durable memory. A vaccine that offers its antigen slowly may therefore "
        "protect for longer than one that offers it all at once."
    ),
    ("T cells", "Regulatory T-cell tolerance in the gut"): (
        "The regulatory T-cell keeps other lymphocytes from attacking harmless antigen. In the gut "
        "it must tolerate food and bacteria alike. We removed regulatory CD4 lymphocytes from mice "
        "and observed colitis within two weeks. Restoring them brought tolerance back, but only if "
        "their T-cell receptor recognised antigen from the microbiota. Butyrate in the diet raised "
        "their number in the colon. Tolerance is thus an active T-cell response, kept up by the "
        "same bacteria that it protects."
    ),
    ("Inflammasome", "Assembly of the NLRP3 inflammasome"): (
        "The inflammasome is a complex in the cytosol of macrophages that senses damage. When "
        "potassium flows out of the cell, NLRP3 gathers the adaptor ASC into a speck, and the "
        "speck activates caspase-1. We filmed this assembly in living macrophages. Each cell "
        "formed one speck, and caspase-1 cleaved interleukin within minutes. Blocking potassium "
        "efflux prevented inflammasome activation and the release of interleukin. Assembly is all "
        "or nothing, which may explain why inflammation starts so abruptly."
    ),
    ("Inflammasome", "Gasdermin pores and pyroptosis"): (
        "Once the inflammasome has activated caspase-1, the enzyme cleaves gasdermin. The freed "
        "fragment forms pores in the membrane, through which interleukin escapes, and the cell "
        "bursts in a death called pyroptosis. We counted pores in macrophages after NLRP3 "
        "activation. Cells that repaired their membrane released interleukin and survived. Without "
        "gasdermin there was no pyroptosis and little inflammation. The pores, rather than the "
        "inflammasome itself, decide the fate of macrophages."
    ),
    ("Inflammasome", "Crystals and inflammation in gout"): (
        "In gout, crystals of urate settle in the joints and cause painful inflammation. "
        "Macrophages swallow the crystals, their lysosomes rupture, and the NLRP3 inflammasome "
        "responds. We injected crystals into the joints of mice. Swelling depended on caspase-1 "
        "and on interleukin, and neutrophils flooded the joints within hours. An inhibitor of "
        "NLRP3 reduced inflammation as efficiently as colchicine. Crystals of cholesterol caused "
        "the same inflammasome activation in arteries."
    ),
    ("Inflammasome", "An inhibitor of inflammasome activation"): (
        "Many chronic diseases involve inflammation that the NLRP3 inflammasome drives. We "
        "screened small molecules for an inhibitor that stops the release of interleukin from "
        "macrophages. The best one bound NLRP3 and prevented the ASC speck from forming, so that "
        "caspase-1 stayed inactive and pyroptosis did not follow. Other sensors in the cytosol "
        "were not affected. In mice, the inhibitor lowered interleukin in the blood. A specific "
        "inhibitor could calm inflammation without weakening defence."
    ),
    ("Microbiome", "Dietary fibre feeds the gut microbiota"): (
        "Bacteria in the colon ferment dietary fibre into short-chain fatty acids such as "
        "butyrate. We gave volunteers a diet rich in fibre and sequenced their stool each week. "
        "The diversity of the microbiota rose, and species that make butyrate flourished. When the"
        " diet ended, the community of bacteria returned to its former state within a month. "
        "Fermentation differed between volunteers according to the species in their gut. A lasting"
        " change in the microbiota needs a lasting change of diet."
    ),
    ("Microbiome", "The microbiota after antibiotics"): (
        "A course of antibiotics kills harmless gut bacteria along with the pathogen. We sequenced"
        " stool from volunteers before and after treatment. Diversity fell by half, and some "
        "species of the microbiota were still missing after six months. Resistant strains filled "
        "the empty niches. A diet with much fibre sped the recovery of the community, while "
        "probiotics delayed it. Each course of antibiotics seems to leave a permanent mark on the "
        "bacteria of the gut."
    ),
    ("Microbiome", "Stool transplants restore diversity"): (
        "When antibiotics have emptied the gut, a resistant pathogen can overrun the colon. A "
        "transplant of stool from a healthy donor cures most such infections. We sequenced the "
        "microbiota of donors and recipients. Donor strains took hold within days, diversity "
        "returned, and the bacteria again made butyrate and bile acids that suppress the pathogen. "
        "The transplant failed when few donor species survived. A defined community of bacteria "
        "might one day replace stool."
    ),
    ("Microbiome", "How infants acquire their gut bacteria"): (
        "The gut of an infant is colonised at birth. We sequenced stool from infants and their "
        "mothers through the first year. Early strains came from the mother, and sugars in milk "
        "fed bifidobacteria, which dominated the microbiota until weaning. With a solid diet, "
        "species that ferment fibre arrived and diversity grew. Infants who were given antibiotics"
        " had fewer bifidobacteria. By their first birthday, the community of bacteria in most "
        "infants had begun to resemble an adult's."
    ),
}
JOURNALS = ("Example Letters", "Annals of Illustration", "Specimen Reports")


def make(folder: Path) -> None:
    for number, ((subfolder, title), text) in enumerate(PAPERS.items()):
        path = folder / subfolder / f"paper-{number + 1:02}.pdf"
        typeset(path, title, f"{OPENING}\n{text}\n{CLOSING}", JOURNALS[number % len(JOURNALS)])


if __name__ == "__main__":
    make(FOLDER)
