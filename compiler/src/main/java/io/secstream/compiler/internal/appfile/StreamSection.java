package io.secstream.compiler.internal.appfile;

import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.List;
import java.util.Optional;

/** Reads one entry of {@code streams}. */
final class StreamSection {
  static final List<String> KEYS =
      List.of("device", "time", "lateness", "corrections", "aggregate", "pack", "fields");

  private StreamSection() {}

  static StreamSchema read(YamlMap.Entry entry) {
    StreamSchema.Builder stream = entry.key().attempt(() -> StreamSchema.builder(entry.name()));
    YamlMap settings = entry.value().map();
    settings.allowOnly(KEYS);
    List<YamlMap.Entry> fields = settings.required("fields", "which names each field").entries();
    List<String> names = fields.stream().map(YamlMap.Entry::name).toList();
    String time =
        settings.required("time", "the field that holds the event time").oneOf("field", names);
    Optional<String> device = settings.optional("device").map(name -> name.oneOf("field", names));
    if (device.equals(Optional.of(time))) {
      throw entry.key().problem("'" + time + "' cannot be both the device and the time");
    }
    for (YamlMap.Entry declared : fields) {
      Field field = FieldSection.read(declared);
      if (field.name().equals(time)) {
        declared.key().attempt(() -> stream.time(field));
      } else if (device.equals(Optional.of(field.name()))) {
        declared.key().attempt(() -> stream.device(field));
      } else {
        declared.key().attempt(() -> stream.field(field));
      }
    }
    YamlValue lateness = settings.required("lateness", "how long a window waits, such as 5m");
    lateness.attempt(() -> stream.lateness(lateness.duration()));
    settings
        .optional("corrections")
        .ifPresent(period -> period.attempt(() -> stream.corrections(period.duration())));
    settings
        .optional("aggregate")
        .ifPresent(period -> period.attempt(() -> stream.aggregate(period.duration())));
    settings
        .optional("pack")
        .ifPresent(count -> count.attempt(() -> stream.pack(count.wholeNumber())));
    return stream.build();
  }
}
