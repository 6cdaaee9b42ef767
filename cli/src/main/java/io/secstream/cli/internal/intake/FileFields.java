package io.secstream.cli.internal.intake;

import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import io.secstream.schema.TableSchema;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields that a file must hold, which are those that are not derived.
 *
 * @param time the field that every row has a time in; null for a reference table, whose rows need
 *     none
 * @param zone the zone of times that name none
 */
record FileFields(List<Field> fields, @Nullable Field time, ZoneId zone) {
  FileFields {
    fields = fields.stream().filter(field -> field.formula().isEmpty()).toList();
  }

  static FileFields of(StreamSchema schema, ZoneId zone) {
    return new FileFields(schema.fields(), schema.time(), zone);
  }

  static FileFields of(TableSchema schema, ZoneId zone) {
    return new FileFields(schema.fields(), null, zone);
  }

  /** The headers that the fields need. */
  List<String> names() {
    return fields.stream().flatMap(field -> Header.namesOf(field).stream()).distinct().toList();
  }
}
