package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a file must hold, which are those that are not derived.
 *
 * @param time the field that every row has a time in; null for a reference table, whose rows need
 *     none
 * @param device the field that names the sender, if one does
 * @param zone the zone of times that name none
 */
record FileFields(List<Field> fields, @Nullable Field time, @Nullable Field device, ZoneId zone) {
  FileFields {
    fields = fields.stream().filter(field -> field.formula().isEmpty()).toList();
  }

  static FileFields of(StreamSchema schema, ZoneId zone) {
    return new FileFields(schema.fields(), schema.time(), schema.device().orElse(null), zone);
  }

  static FileFields of(TableSchema schema, ZoneId zone) {
    return new FileFields(schema.fields(), null, null, zone);
  }

  /** -1 if there is no such field. */
  int timeIndex() {
    return time == null ? -1 : fields.indexOf(time);
  }

  /** -1 if there is no such field. */
  int deviceIndex() {
    return device == null ? -1 : fields.indexOf(device);
  }

  /** The field's own decimal mark, or else the first that another field declares. */
  Optional<FileColumn.DecimalMark> decimalMarkOf(Field field) {
    return Stream.concat(Stream.of(field), fields.stream())
        .flatMap(each -> each.column().decimalMark().stream())
        .findFirst();
  }

  /** The headers that the fields need. */
  List<String> names() {
    return fields.stream().flatMap(field -> Header.namesOf(field).stream()).distinct().toList();
  }
}
