package io.secstream.cli.internal.draft;

import io.secstream.schema.Field;
import java.util.List;
import java.util.Optional;

/**
 * An app for a sample, with one stream and one query.
 *
 * @param remarks what the user should know of the stream as a whole
 */
record Draft(
    String app,
    String time,
    Optional<String> device,
    List<Entry> entries,
    List<String> remarks,
    FirstQuery query) {
  static final String STREAM = "readings";

  /** A field, with the guesses about it that could change a result. */
  record Entry(Field field, List<String> remarks) {}
}
