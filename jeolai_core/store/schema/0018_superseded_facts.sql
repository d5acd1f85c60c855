-- A replaced fact stays, with when and by which fact. If only a part of it was replaced, the rest
-- keeps its row, and the earlier wording gets a new one that names it in earlier_wording_of.
ALTER TABLE memories ADD COLUMN superseded_at DOUBLE PRECISION;
ALTER TABLE memories ADD COLUMN superseded_by TEXT;
ALTER TABLE memories ADD COLUMN earlier_wording_of TEXT;

-- The stemmer has changed. An owner's next recall works out their search terms again.
UPDATE memories SET terms = '';
