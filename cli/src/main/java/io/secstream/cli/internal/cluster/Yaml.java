package io.secstream.cli.internal.cluster;

import java.util.Map;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** Writes settings as YAML, in their map's order. */
final class Yaml {
  private Yaml() {}

  static String of(Map<String, ?> settings) {
    return new Dump(
            DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build())
        .dumpToString(settings);
  }
}
