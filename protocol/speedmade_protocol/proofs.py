"""A proof as bytes: its claim, and as a file of its own the chains that the claim needs."""

from collections.abc import Sequence

from speedmade_protocol import codec, files
from speedmade_protocol.cheats import Cheat
from speedmade_protocol.codec import Value
from speedmade_protocol.crypto import digest
from speedmade_protocol.entries import decode_entry, encode_entry
from speedmade_protocol.statements import read_statement
from speedmade_protocol.tree import Tree
from speedmade_protocol.witness import Proof

PROOF_TAG = "speedmade proof"


def claim(proof: Proof) -> Value:
    return PROOF_TAG, proof.cheat.value, tuple(statement.wire for statement in proof.statements)


def read_claim(value: object) -> Proof:
    tag, cheat, statements = codec.array(value, 3)
    if tag != PROOF_TAG or codec.text(cheat) not in list(Cheat):
        raise codec.malformed("the claim of a proof")
    return Proof(Cheat(codec.text(cheat)), codec.each(statements, read_statement, 2))


def proof_name(proof: Proof) -> str:
    """Fit for a file name, and the same for the same statements."""
    unique = digest(PROOF_TAG, *(statement.digest for statement in proof.statements))
    return f"{proof.cheat}-seat{proof.culprit}-{unique.hex()[:12]}"


def encode_proof(proof: Proof, tree: Tree) -> bytes:
    """The file: the Table, further entries with each parent before its children, and last the claim."""
    links = {tree.root.head: tree.root}
    for statement in proof.statements if proof.cheat.needs_chains else ():
        if tip := tree.find(statement.head):
            links.update((link.head, link) for link in tip.since())
    records = [encode_entry(link.entry) for link in links.values()]
    return files.header("proof") + files.frame([*records, codec.pack(claim(proof))])


def load_proof(records: Sequence[bytes], tree: Tree) -> Proof:
    """Add a proof file's chains to the tree of its game, and check its claim."""
    if not records:
        raise codec.malformed("the claim of a proof")
    for record in records[:-1]:
        tree.add(decode_entry(record))
    proof = read_claim(codec.unpack(records[-1]))
    tree.accept(proof)
    return proof
