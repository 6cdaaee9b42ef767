package io.secstream.compiler.internal.appfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Holds the schema to the reader: what one accepts or refuses, so does the other. */
class AppFileSchemaTest {
  private static final Path ROOT = Path.of("..");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7).getSchema(AppFileSchema.json());
  private static final String APP =
      """
      name: billing
      streams:
        readings:
          time: ts
          lateness: 5m
          fields:
            ts: {type: timestamp}
            kw: {type: int}
      queries:
        all: SELECT kw FROM readings
      """;

  @TempDir Path folder;

  @Test
  void eachSectionHasTheReadersKeysAndDescribesThem() {
    Map.of(
            "",
            AppFile.APP_KEYS,
            "/definitions/query",
            AppFile.QUERY_KEYS,
            "/definitions/history",
            HistorySection.KEYS,
            "/definitions/stream",
            StreamSection.KEYS,
            "/definitions/table",
            TableSection.KEYS,
            "/definitions/field",
            FieldSection.KEYS)
        .forEach(
            (section, keys) -> {
              JsonNode properties = SCHEMA.getSchemaNode().at(section + "/properties");
              assertThat(properties.fieldNames()).toIterable().hasSameElementsAs(keys);
              assertThat(properties).allMatch(key -> key.hasNonNull("description"));
            });
  }

  @Test
  void aFieldHasTheReadersChoicesAndEachKeyFitsTheSameTypes() {
    JsonNode field = SCHEMA.getSchemaNode().at("/definitions/field");
    Map<String, List<String>> typesByKey = new HashMap<>();
    field
        .get("dependencies")
        .forEachEntry((key, rule) -> typesByKey.put(key, words(rule.at("/properties/type/enum"))));
    typesByKey.remove("as");

    assertThat(field.at("/dependencies/as/properties").fieldNames())
        .toIterable()
        .hasSameElementsAs(FieldSection.KEYS_OF_FILES);

    assertThat(words(field.at("/properties/type/enum"))).isEqualTo(FieldSection.TYPES);
    assertThat(words(field.at("/properties/sensitivity/enum")))
        .isEqualTo(FieldSection.SENSITIVITIES);
    assertThat(typesByKey).isEqualTo(FieldSection.TYPES_BY_KEY);
  }

  @Test
  void theAppsOfTheManualAndTheExamplesAreValid() throws IOException {
    List<String> apps = new ArrayList<>();
    for (Path file : Stream.concat(filesIn("docs"), filesIn("examples")).toList()) {
      if (file.toString().endsWith(".yaml")) {
        apps.add(Files.readString(file));
      } else if (file.toString().endsWith(".md")) {
        Matcher block = Pattern.compile("(?s)```yaml\n(.*?)```").matcher(Files.readString(file));
        block.results().map(found -> found.group(1)).forEach(apps::add);
      }
    }
    apps.removeIf(app -> !app.contains("\nstreams:") || !app.contains("\nqueries:"));

    assertThat(apps).hasSizeGreaterThan(1).allSatisfy(app -> assertThat(faults(app)).isEmpty());
  }

  /** A slash in the replacement stands for a new line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: int}  | {type: enum, values: [no, 1.10, null, true]}
          {type: int}  | {type: int, min: -1e3, column: [2, 3], missing: -200, unique: true}
          {type: int}  | {type: string, column: '2024', missing: [-1, NA], delimiter: ;}
          {type: int}  | {type: int, as: 1, sensitivity: none}
          {type: int}  | {type: int, decimal_mark: comma}
          {type: int}  | {type: int, decimal_mark: point}
          {type: int}  | {type: timestamp, clock_change: before}
          {type: int}  | {type: timestamp, clock_change: after}
          billing      | 2024
          lateness: 5m | lateness: 500 ms/    pack: 8/    corrections: 7d
          lateness: 5m | lateness: 0s/    aggregate: 1h
          queries:     | timezone: +05:30/queries:
          queries:     | history:/  readings:/  all: {retention: 400d, step: 15m}/queries:
          queries:     | history: {readings: null}/queries:
          {type: int}  | {type: int, sensitivity: low, index: mope}
          all:         | all:/    emit: every 1m/    sql:
          """)
  void bothAccept(String old, String replacement) throws IOException {
    String app = APP.replace(old, replacement.replace('/', '\n'));

    assertThat(load(app).topology().streams()).hasSize(1);
    assertThat(faults(app)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {type: int}   | {type: int, sensitivty: low}
          {type: int}   | {type: int, sensitivity: secret}
          {type: int}   | {type: float}
          {type: int}   | {min: 0}
          {type: int}   | int
          {type: int}   | {type: decimal}
          {type: int}   | {type: decimal, scale: 19}
          {type: int}   | {type: int, scale: 2}
          {type: int}   | {type: int, max: many}
          {type: int}   | {type: int, column: 0}
          {type: int}   | {type: int, decimal_mark: dot}
          {type: int}   | {type: int, clock_change: after}
          {type: int}   | {type: int, as: 1, column: 2}
          {type: int}   | {type: enum}
          {type: int}   | {type: enum, values: []}
          {type: int}   | {type: string, max_length: 65536}
          {type: int}   | {type: composite, delimiter: x, parts: {a: {type: int}}}
          {type: int}   | {type: composite, delimiter: x, parts: {a: {type: int}, b: {type: boolean}}}
          billing       | my app
          'readings:'   | 1st:
          5m            | 5
          lateness: 5m  | corrections: 5m
          lateness: 5m  | lateness: 5m/    pack: 1025
          queries:      | querys:
          queries:      | history: {}/queries:
          queries:      | history: {readings: 400d}/queries:
          queries:      | history: {readings: {retention: 0s}}/queries:
          queries:      | history: {readings: {step: 0s}}/queries:
          queries:      | history: {readings: {keep: 1d}}/queries:
          {type: int}   | {type: int, index: btree}
          queries:      | tables: {}/queries:
          all:          | all:/    emit: often/    sql:
          all:          | all:/    select:
          """)
  void bothRefuse(String old, String replacement) {
    String app = APP.replace(old, replacement.replace('/', '\n'));

    assertThatThrownBy(() -> load(app)).isInstanceOf(InvalidAppException.class);
    assertThat(faults(app)).isNotEmpty();
  }

  private AppFile load(String app) throws IOException {
    return AppFile.load(Files.writeString(folder.resolve("app.yaml"), app));
  }

  /** As an editor sees it, to which 5 is a number and true is no word. */
  private static Set<ValidationMessage> faults(String app) {
    Load yaml = new Load(LoadSettings.builder().setSchema(new CoreSchema()).build());
    JsonNode tree = JSON.valueToTree(yaml.loadFromString(app));
    return SCHEMA.validate(tree);
  }

  private static List<String> words(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static Stream<Path> filesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve(folder))) {
      return files.toList().stream();
    }
  }
}
