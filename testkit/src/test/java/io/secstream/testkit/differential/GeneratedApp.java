package io.secstream.testkit.differential;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** An app with its data and settings, all made from one seed. */
record GeneratedApp(
    SecTopology topology,
    CompileOptions options,
    int groups,
    List<Sheets.Readings> streams,
    List<Sheets.Table> tables,
    Map<String, Select> queries) {

  static GeneratedApp of(Dice dice, Timeline timeline, Oracle oracle) {
    Sheets sheets = new Sheets(dice, timeline, oracle);
    List<Sheets.Readings> streams = dice.several(1, 2, () -> sheets.stream(oracle.fresh("s")));
    List<Sheets.Table> tables =
        dice.several(dice.oneOf(0, 1), 2, () -> sheets.table(oracle.fresh("t")));
    SecTopology.Builder app = SecTopology.builder("generated").timezone(timeline.zone());
    streams.forEach(stream -> app.stream(stream.schema()));
    tables.forEach(table -> app.table(table.schema()));
    Queries generator =
        new Queries(
            dice,
            timeline,
            oracle,
            streams.stream().map(Sheets.Readings::relation).toList(),
            tables.stream().map(Sheets.Table::relation).toList());
    Map<String, Select> queries = new LinkedHashMap<>();
    for (int left = dice.between(1, 8); left > 0; left--) {
      String name = oracle.fresh("q");
      Select query = generator.next(name);
      Emit early =
          dice.percent(50) ? Emit.onChange() : Emit.every(Duration.ofMillis(timeline.stepMillis()));
      app.query(
          name, query.sql(), query.rows().early() || dice.percent(40) ? early : Emit.onClose());
      queries.put(name, query);
    }
    return new GeneratedApp(
        app.build(), options(dice), dice.between(1, 3), streams, tables, queries);
  }

  /** Mostly SAHE, whose keys cost nothing to make. */
  private static CompileOptions options(Dice dice) {
    Scheme additive =
        dice.percent(80)
            ? Scheme.SAHE
            : dice.pick(Arrays.stream(Scheme.values()).filter(Scheme::isAdditive).toList());
    return CompileOptions.defaults()
        .withAdditive(additive)
        .withPlaintext(dice.percent(8))
        .withPartitions(dice.between(1, 3))
        .withTrustedPartitions(dice.between(1, 3))
        .withMaxTermsPerSum(dice.oneOf(1L, 2L, 3L, 7L, 1L << 32, 1L << 32));
  }

  /** Enough to understand a failure. */
  String description() {
    StringJoiner lines = new StringJoiner("\n");
    lines.add(topology.timezone() + ", " + groups + " groups, " + options);
    Stream.concat(
            streams.stream().map(Sheets.Readings::relation),
            tables.stream().map(Sheets.Table::relation))
        .forEach(
            sheet ->
                lines.add(
                    sheet.sql()
                        + sheet.columns().stream()
                            .map(column -> described(requireNonNull(column.origin()).field()))
                            .toList()));
    for (SecTopology.QueryNode query : topology.queries()) {
      lines.add(
          query.name()
              + query.emit().period().map(every -> " every " + every).orElse("")
              + ": "
              + query.sql());
    }
    return lines.toString();
  }

  private static String described(Field field) {
    return field
        + " "
        + field.sensitivity()
        + field.min().map(min -> " " + min + ".." + field.max().orElseThrow()).orElse("")
        + field.formula().map(formula -> " as " + formula).orElse("");
  }
}
