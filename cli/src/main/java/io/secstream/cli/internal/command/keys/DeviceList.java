package io.secstream.cli.internal.command.keys;

import io.secstream.cli.internal.folder.ScratchFolder;
import io.secstream.cli.internal.intake.MissingColumnsException;
import io.secstream.cli.internal.intake.TableRows;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Enrollee;
import io.secstream.schema.Field;
import io.secstream.schema.InvalidReadingException;
import io.secstream.schema.TableSchema;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;

/** Reads a file of devices, in any of the forms that input files may have. */
final class DeviceList {
  private static final Field DEVICE = Field.string("device").withMaxLengthBytes(1024);
  private static final Field GROUP = Field.string("group").withMaxLengthBytes(1024);

  private DeviceList() {}

  /** Each is {@code shared} with a row's name and group. One bad row refuses them all. */
  static List<Enrollee> read(Path file, Enrollee shared, Consumer<String> notes) {
    try (ScratchFolder scratch = new ScratchFolder()) {
      List<List<Value>> rows;
      try {
        rows =
            rows(file, TableSchema.builder("devices").field(DEVICE).field(GROUP).build(), scratch);
      } catch (MissingColumnsException e) {
        rows = names(file, scratch);
        notes.accept(
            "No groups are read from " + file + ", which has no column " + e.missing() + ".");
      }
      if (rows.isEmpty()) {
        throw new UsageException(
            file + " lists no device; give it the header 'device', and a name on each line");
      }
      return rows.stream().map(row -> enrollee(row, shared)).toList();
    }
  }

  private static List<List<Value>> names(Path file, ScratchFolder scratch) {
    try {
      return rows(file, TableSchema.builder("devices").field(DEVICE).build(), scratch);
    } catch (MissingColumnsException e) {
      throw new UsageException(
          file + " has no column " + e.missing() + "; head the devices' names with 'device'");
    }
  }

  private static Enrollee enrollee(List<Value> row, Enrollee shared) {
    Enrollee.Builder device = shared.toBuilder().setName(row.get(0).toText(ZoneOffset.UTC));
    if (row.size() > 1 && row.get(1) instanceof Value.Text group) {
      device.setGroup(group.value());
    }
    return device.build();
  }

  private static List<List<Value>> rows(Path file, TableSchema schema, ScratchFolder scratch) {
    return TableRows.load(
        schema,
        file.toString(),
        file,
        ZoneOffset.UTC,
        scratch.path(),
        DeviceList::requireName,
        row -> {
          throw new UsageException(
              "%s:%s: %s; no device was enrolled".formatted(row.file(), row.line(), row.reason()));
        });
  }

  private static List<Value> requireName(List<Value> row) {
    if (row.get(0) instanceof Value.Null) {
      throw new InvalidReadingException("the device has no name");
    }
    return row;
  }
}
