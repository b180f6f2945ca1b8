"""Verify logs and proofs from the files alone."""

from speedmade_p2p.audit.batch import audit, audit_file, audit_stored
from speedmade_p2p.audit.finding import find_files
from speedmade_p2p.audit.report import Conviction, Flaw, Report, Verdict

__all__ = ["Conviction", "Flaw", "Report", "Verdict", "audit", "audit_file", "audit_stored", "find_files"]
