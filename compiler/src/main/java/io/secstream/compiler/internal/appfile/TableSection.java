package io.secstream.compiler.internal.appfile;

import io.secstream.schema.Field;
import io.secstream.schema.TableSchema;
import java.util.List;
import java.util.Optional;

/** Reads one entry of {@code tables}. */
final class TableSection {
  static final List<String> KEYS = List.of("time", "step", "fields");

  private TableSection() {}

  static TableSchema read(YamlMap.Entry entry) {
    TableSchema.Builder table = entry.key().attempt(() -> TableSchema.builder(entry.name()));
    YamlMap settings = entry.value().map();
    settings.allowOnly(KEYS);
    List<YamlMap.Entry> fields = settings.required("fields", "which names each field").entries();
    List<String> names = fields.stream().map(YamlMap.Entry::name).toList();
    Optional<String> time = settings.optional("time").map(name -> name.oneOf("field", names));
    for (YamlMap.Entry declared : fields) {
      Field field = FieldSection.read(declared);
      declared
          .key()
          .attempt(
              () ->
                  time.equals(Optional.of(field.name())) ? table.time(field) : table.field(field));
    }
    settings.optional("step").ifPresent(step -> step.attempt(() -> table.step(step.duration())));
    return table.build();
  }
}
