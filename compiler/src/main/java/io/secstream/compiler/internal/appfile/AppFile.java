package io.secstream.compiler.internal.appfile;

import static java.util.Objects.requireNonNull;

import io.secstream.api.Emit;
import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.HistoryPlaces;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.compiler.internal.sql.SqlPlaces;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** An app as a YAML file describes it. */
public final class AppFile implements SqlPlaces, HistoryPlaces {
  static final List<String> APP_KEYS =
      List.of("name", "timezone", "streams", "tables", "queries", "history");
  static final List<String> QUERY_KEYS = List.of("sql", "emit");
  private static final String EVERY = "every ";

  private final YamlMap app;
  private final SecTopology topology;
  private final Map<String, YamlValue> sqlByQuery = new HashMap<>();

  private AppFile(YamlValue root) {
    app = root.map();
    app.allowOnly(APP_KEYS);
    YamlValue name = app.required("name", "such as 'name: billing'");
    SecTopology.Builder builder = name.attempt(() -> SecTopology.builder(name.text()));
    app.optional("timezone").ifPresent(zone -> builder.timezone(zone(zone)));
    for (YamlMap.Entry stream : app.required("streams", "which names each stream").entries()) {
      stream.key().attempt(() -> builder.stream(StreamSection.read(stream)));
    }
    for (YamlMap.Entry table : entriesOf("tables")) {
      table.key().attempt(() -> builder.table(TableSection.read(table)));
    }
    for (YamlMap.Entry kept : entriesOf("history")) {
      builder.history(kept.name(), HistorySection.read(kept));
    }
    if (app.optional("history").isEmpty()) {
      app.required("queries", "which names each query");
    }
    for (YamlMap.Entry query : entriesOf("queries")) {
      YamlValue sql = sqlOf(query.value());
      Emit emit =
          query.value().isMap()
              ? query.value().map().optional("emit").map(AppFile::emit).orElse(Emit.onClose())
              : Emit.onClose();
      query.key().attempt(() -> builder.query(query.name(), sql.text(), emit));
      sqlByQuery.put(query.name(), sql);
    }
    topology = root.attempt(builder::build);
  }

  /**
   * Reads and checks all but the SQL, which is checked when the app is compiled.
   *
   * @throws InvalidAppException if the file cannot be read, or describes no app
   */
  public static AppFile load(Path file) {
    return new AppFile(YamlFile.read(file));
  }

  public SecTopology topology() {
    return topology;
  }

  @Override
  public String inQuery(String query, int offset) {
    return requireNonNull(sqlByQuery.get(query), query).placeOfCharacter(offset)
        + ": query '"
        + query
        + "'";
  }

  @Override
  public String inFormula(String sheet, String field, int offset) {
    return declarationOf(sheet, field)
            .flatMap(within("as"))
            .map(formula -> formula.placeOfCharacter(offset) + ": ")
            .orElse("")
        + "field '"
        + field
        + "'";
  }

  @Override
  public String ofEntry(String name) {
    return placeOf(
            entriesOf("history").stream()
                .filter(entry -> entry.name().equals(name))
                .map(YamlMap.Entry::key)
                .findFirst())
        + NO_FILE.ofEntry(name);
  }

  @Override
  public String ofIndex(String sheet, String field) {
    return placeOf(
            declarationOf(sheet, field).or(() -> partOf(sheet, field)).flatMap(within("index")))
        + NO_FILE.ofIndex(sheet, field);
  }

  private List<YamlMap.Entry> entriesOf(String section) {
    return app.optional(section).map(YamlValue::entries).orElse(List.of());
  }

  private Optional<YamlValue> declarationOf(String sheet, String field) {
    return Stream.of("streams", "tables")
        .flatMap(section -> app.optional(section).flatMap(within(sheet)).stream())
        .findFirst()
        .flatMap(within("fields"))
        .flatMap(within(field));
  }

  private Optional<YamlValue> partOf(String sheet, String dottedName) {
    int dot = dottedName.lastIndexOf('.');
    return declarationOf(sheet, dottedName.substring(0, Math.max(0, dot)))
        .flatMap(within("parts"))
        .flatMap(within(dottedName.substring(dot + 1)));
  }

  private static String placeOf(Optional<YamlValue> word) {
    return word.map(found -> found.placeOfCharacter(0) + ": ").orElse("");
  }

  private static Function<YamlValue, Optional<YamlValue>> within(String key) {
    return parent -> parent.map().optional(key);
  }

  private static YamlValue sqlOf(YamlValue query) {
    if (!query.isMap()) {
      return query;
    }
    YamlMap settings = query.map();
    settings.allowOnly(QUERY_KEYS);

    return settings.required("sql", "which holds the SELECT");
  }

  private static Emit emit(YamlValue emit) {
    if (emit.text().toLowerCase(Locale.ROOT).startsWith(EVERY)) {
      return emit.attempt(() -> Emit.every(emit.durationAfter(EVERY)));
    }
    return emit.oneOf("emit mode", List.of("on-close", "on-change", EVERY + "1m"))
            .equals("on-close")
        ? Emit.onClose()
        : Emit.onChange();
  }

  private static ZoneId zone(YamlValue zone) {
    try {
      return ZoneId.of(
          ZoneId.getAvailableZoneIds().stream()
              .filter(zone.text()::equalsIgnoreCase)
              .findFirst()
              .orElse(zone.text().toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      String mend =
          Mends.nearest(zone.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()))
              .orElse("write one such as UTC, Europe/Berlin or +05:30");
      throw zone.problem("unknown time zone '" + zone.text() + "'; " + mend);
    }
  }
}
