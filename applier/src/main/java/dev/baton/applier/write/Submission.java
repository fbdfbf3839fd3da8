package dev.baton.applier.write;

import dev.baton.applier.write.batch.Batch;

/** A batch of whole transactions, with all that its commit needs. */
record Submission(Batch batch, int transactions, Begin begin, Commit commit) {}
