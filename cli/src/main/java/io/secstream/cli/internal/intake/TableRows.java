package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.TableSchema;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Reads the file of a reference table, with the same detection as that of a stream. */
public final class TableRows {
  private TableRows() {}

  /**
   * What {@code check} returns for each row, in the file's order.
   *
   * @param name the file as the user typed it, for messages
   * @param zone the zone of times that name none
   * @param check gets each row once, in the order of the fields that are not derived, with numbers
   *     unrounded; throws {@link io.secstream.schema.InvalidReadingException} to reject it
   * @throws UnreadableInputException if the file is missing, damaged, ambiguous or lacks a column
   * @throws java.io.UncheckedIOException if the scratch directory cannot be used
   */
  public static List<List<Value>> load(
      TableSchema schema,
      String name,
      Path file,
      ZoneId zone,
      Path scratchDirectory,
      UnaryOperator<List<Value>> check,
      Consumer<Rejection> rejections) {
    List<List<Value>> rows = new ArrayList<>();
    InputRows.read(
        FileFields.of(schema, zone),
        name,
        file,
        scratchDirectory,
        row -> rows.add(List.copyOf(check.apply(row))),
        rejections);
    return rows;
  }
}
