package io.secstream.compiler.internal.appfile;

import io.secstream.compiler.internal.diagnostic.Mends;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/** A map of the file, in the file's order, whose keys are text and differ in more than case. */
final class YamlMap {
  record Entry(YamlValue key, YamlValue value) {
    String name() {
      return key.text();
    }
  }

  private final YamlValue whole;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  YamlMap(YamlValue whole, MappingNode mapping) {
    this.whole = whole;
    for (NodeTuple pair : mapping.getValue()) {
      Optional<Mark> mark = pair.getKeyNode().getStartMark();
      YamlValue key = new YamlValue(whole.file(), pair.getKeyNode(), "a key", mark);
      String label = "'" + key.text() + "'";
      if (key.text().equals("<<")) {
        throw key.problem(Mends.unsupported("the merge key '<<'", "write the keys out"));
      }
      YamlValue value = new YamlValue(whole.file(), pair.getValueNode(), label, mark);
      if (entries.put(key.text().toLowerCase(Locale.ROOT), new Entry(key, value)) != null) {
        throw key.problem(label + " is given twice in " + whole.label() + "; remove one");
      }
    }
  }

  List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  Optional<YamlValue> optional(String key) {
    return Optional.ofNullable(entries.get(key.toLowerCase(Locale.ROOT))).map(Entry::value);
  }

  YamlValue required(String key, String meaning) {
    return optional(key)
        .orElseThrow(
            () ->
                whole
                    .file()
                    .problem(whole.keyMark(), whole.label() + " needs '" + key + "', " + meaning));
  }

  void allowOnly(List<String> keys) {
    for (Entry entry : entries.values()) {
      entry.key().oneOf("key", keys);
    }
  }
}
