package io.secstream.cli.internal.intake;

import io.secstream.cli.internal.intake.Lines.Line;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists the keys of a JSON Lines file that a field could read. */
final class JsonKeys {
  private JsonKeys() {}

  /** Up to so many, in the order of their first use. Inner keys are paths like outer.inner. */
  static List<String> in(InputText text, int most) {
    Map<String, String> namesByKey = new LinkedHashMap<>();
    Lines lines = text.lines();
    for (Line line; namesByKey.size() < most && (line = lines.next()) != null; ) {
      if (!line.isOverlong()) {
        for (String name : JsonObjects.pathsToValues(line.text())) {
          namesByKey.putIfAbsent(Header.key(name), name);
        }
      }
    }
    namesByKey.remove("");
    return List.copyOf(namesByKey.values());
  }
}
