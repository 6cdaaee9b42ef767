package io.secstream.benchmarks.internal.pipeline;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.crypto.Backend;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.runtime.internal.sums.PostPacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ways of running a query that are compared. */
enum Contestant {
  /** An ordinary plaintext topology: what a Storm user would otherwise write. */
  STORM,
  /** SecStream's own plan with encryption off: the limit for any scheme. */
  PLAIN,
  PAILLIER,
  SAHE,
  PAILLIER_GMP,
  /** Without packing after encryption. */
  PAILLIER_UNPACKED,
  /** Devices also send the fields that the query does not use. */
  PAILLIER_UNMASKED,
  SAHE_UNMASKED;

  static final List<Contestant> BASELINES = List.of(STORM, PLAIN);
  static final List<Contestant> MAIN = List.of(STORM, PLAIN, PAILLIER, SAHE);

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What it needs set while it runs. */
  Map<String, String> systemProperties() {
    return switch (this) {
      case PAILLIER_GMP -> Map.of("secstream.backend", Backend.GMP.id());
      case PAILLIER_UNPACKED -> Map.of(PostPacker.OFF_SWITCH, "true");
      default -> Map.of();
    };
  }

  Pipeline start(String name, MeterQuery query, MeterLoad load, Arena arena) {
    if (this == STORM) {
      return new OrdinaryPipeline(name, query, arena.testbed(), arena.aim());
    }
    CompileOptions options =
        CompileOptions.defaults()
            .withPartitions(Pipeline.PARTITIONS)
            .withPlaintext(this == PLAIN)
            .withAdditive(this == SAHE || this == SAHE_UNMASKED ? Scheme.SAHE : Scheme.PAILLIER);
    LoadedApp app = LoadedApp.of(query.topology(name), options);
    boolean unmasked = this == PAILLIER_UNMASKED || this == SAHE_UNMASKED;
    return new SecStreamPipeline(
        unmasked ? app.running(sendingAllFields(app.plan())) : app, query, load, arena.testbed());
  }

  private static Plan sendingAllFields(Plan plan) {
    Source source = plan.sources().get(0);
    DeviceContract masked = source.contract();
    List<Column> columns = new ArrayList<>(masked.columns());
    for (DeviceContract.TypedField field : masked.fields()) {
      if (field.name().equals(masked.deviceField()) || field.name().equals(masked.timeField())) {
        KeyFamily key = new KeyFamily(Scheme.RANDOM, "unused");
        columns.add(new Column.Single(key, field.name(), field.type()));
      }
    }
    DeviceContract all =
        new DeviceContract(
            masked.stream(),
            masked.topic(),
            masked.fields(),
            masked.deviceField(),
            masked.timeField(),
            masked.pane(),
            columns,
            masked.plaintext(),
            masked.derivation());
    return new Plan(
        plan.app(),
        plan.timezone(),
        List.of(new Source(all, source.lateness(), source.corrections())),
        plan.tables(),
        plan.stages(),
        plan.constants(),
        plan.lineage(),
        plan.history());
  }
}
