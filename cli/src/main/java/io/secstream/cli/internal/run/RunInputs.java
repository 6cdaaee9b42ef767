package io.secstream.cli.internal.run;

import static java.util.stream.Collectors.joining;

import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.intake.Rejection;
import io.secstream.cli.internal.intake.TableRows;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.device.internal.TableEncryptor;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.TablePlan;
import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The files of a run. */
public record RunInputs(List<Input> streams, List<TableFile> tables) {
  /**
   * One file of a table, which may have several.
   *
   * @param name the file as the user typed it, for messages
   */
  public record TableFile(TableSchema schema, String name, Path file) {}

  /** Each file, by the name that the user typed. */
  Map<String, Path> files() {
    Map<String, Path> files = new LinkedHashMap<>();
    streams.forEach(input -> files.put(input.name(), input.file()));
    tables.forEach(input -> files.put(input.name(), input.file()));
    return files;
  }

  /** A whole table, as its files give it. */
  record TableContent(String name, List<List<Value>> rows) {}

  /** Reads and checks each table that has files. */
  List<TableContent> readTables(
      Plan plan, Path scratch, Consumer<Rejection> rejections, Consumer<String> warnings) {
    List<TableContent> read = new ArrayList<>();
    for (TablePlan table : plan.tables()) {
      List<TableFile> own =
          tables.stream().filter(input -> input.schema().name().equals(table.name())).toList();
      List<List<Value>> rows = new ArrayList<>();
      UnaryOperator<List<Value>> check =
          row -> table.contract().accept(table.asReading(row)).subList(0, row.size());
      for (TableFile input : own) {
        rows.addAll(
            TableRows.load(
                input.schema(),
                input.name(),
                input.file(),
                plan.timezone(),
                scratch,
                check,
                table.timeField() == null ? rejections : RunInputs::refuse));
      }
      try {
        if (!own.isEmpty()) {
          warnOfDelays(new TableEncryptor(table, rows), warnings);
          read.add(new TableContent(table.name(), rows));
        }
      } catch (InvalidReadingException e) {
        throw new UsageException(
            own.stream().map(TableFile::name).collect(joining(", ")) + ": " + e.getMessage());
      }
    }
    return read;
  }

  private static void warnOfDelays(TableEncryptor table, Consumer<String> warnings) {
    if (table.delayedRows() > 0) {
      warnings.accept(
          "%d of the rows of table '%s' start within a pane, so they hold only from the next; give the table a finer 'step', such as 1m"
              .formatted(table.delayedRows(), table.table()));
    }
  }

  private static void refuse(Rejection row) {
    throw new UsageException(
        "%s:%s: %s; mend the row, since its earlier version would otherwise stay in force"
            .formatted(row.file(), row.line(), row.reason()));
  }
}
