package io.secstream.compiler.internal.appfile;

import static java.util.Objects.requireNonNull;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.Mends;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** An app as a YAML file describes it. */
public final class AppFile {
  private static final List<String> APP_KEYS = List.of("name", "timezone", "streams", "queries");
  private static final List<String> QUERY_KEYS = List.of("sql", "emit");
  private static final String ON_CLOSE = "on-close";

  private final SecTopology topology;
  private final Map<String, YamlValue> sqlByQuery = new HashMap<>();

  private AppFile(YamlValue root) {
    YamlMap app = root.map();
    app.refuse("tables", "an app has only streams");
    app.allowOnly(APP_KEYS);
    YamlValue name = app.required("name", "such as 'name: billing'");
    SecTopology.Builder builder = name.attempt(() -> SecTopology.builder(name.text()));
    app.optional("timezone").ifPresent(zone -> builder.timezone(zone(zone)));
    for (YamlMap.Entry stream : app.required("streams", "which names each stream").entries()) {
      stream.key().attempt(() -> builder.stream(StreamSection.read(stream)));
    }
    for (YamlMap.Entry query : app.required("queries", "which names each query").entries()) {
      YamlValue sql = sqlOf(query.value());
      query.key().attempt(() -> builder.query(query.name(), sql.text()));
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

  /** Where the file has this character of a query's SQL, as {@code file:line:column}. */
  public String placeInQuery(String query, int sqlOffset) {
    return requireNonNull(sqlByQuery.get(query), query).placeOfCharacter(sqlOffset);
  }

  private static YamlValue sqlOf(YamlValue query) {
    if (!query.isMap()) {
      return query;
    }
    YamlMap settings = query.map();
    settings.allowOnly(QUERY_KEYS);
    settings.optional("emit").ifPresent(AppFile::requireOnClose);
    return settings.required("sql", "which holds the SELECT");
  }

  private static void requireOnClose(YamlValue emit) {
    String mode = emit.text();
    if (mode.equals("on-change") || mode.startsWith("every")) {
      throw emit.problem(Mends.unsupported("'emit: " + mode + "'", "use " + ON_CLOSE));
    }
    emit.oneOf("emit mode", List.of(ON_CLOSE));
  }

  private static ZoneId zone(YamlValue zone) {
    try {
      return ZoneId.of(zone.text());
    } catch (DateTimeException e) {
      String mend =
          Mends.nearest(zone.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()))
              .orElse("write one such as UTC, Europe/Berlin or +05:30");
      throw zone.problem("unknown time zone '" + zone.text() + "'; " + mend);
    }
  }
}
