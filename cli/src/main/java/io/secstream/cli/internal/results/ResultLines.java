package io.secstream.cli.internal.results;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secstream.cli.internal.output.JsonRows;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a revision of a row as one line of JSON, with exact numbers. */
public final class ResultLines {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Map<String, List<String>> columns;
  private final ZoneId zone;

  public ResultLines(Plan plan) {
    this(plan.resultColumns(), plan.timezone());
  }

  /** With the column names of each query and vertex. */
  public ResultLines(Map<String, List<String>> columns, ZoneId zone) {
    this.columns = columns;
    this.zone = zone;
  }

  /** What a line says of its row, for people. */
  public record Shown(List<String> columns, List<String> cells, @Nullable String failure) {}

  public static Shown parse(String line) {
    try {
      JsonNode row = JSON.readTree(line);
      List<String> names = new ArrayList<>();
      List<String> cells = new ArrayList<>();
      for (Map.Entry<String, JsonNode> cell : row.path("values").properties()) {
        JsonNode value = cell.getValue();
        names.add(cell.getKey());
        cells.add(value.isNumber() ? value.decimalValue().toPlainString() : value.asText(""));
      }
      return new Shown(names, cells, row.path("failure").textValue());
    } catch (JsonProcessingException e) {
      throw new RunFailedException(
          "the trusted Redis holds a row that is not JSON; delete the app's keys there");
    }
  }

  /** A key as {@link #keyOf(Result)} writes it. */
  static String keyOf(List<String> parts) {
    return JSON.valueToTree(parts).toString();
  }

  /** A JSON array of the key's parts, each as text or null. */
  String keyOf(Result result) {
    return keyArray(result).toString();
  }

  /** The same for all revisions of a row, and for no other row. */
  String identityOf(Result result) {
    return JSON.createArrayNode()
        .add(result.node())
        .add(startOf(result))
        .add(keyArray(result))
        .toString();
  }

  public String lineOf(Result result) {
    ObjectNode line =
        JSON.createObjectNode().put("query", result.node()).put("window_start", startOf(result));
    line.set("key", keyArray(result));
    line.put("revision", result.revision());
    if (result.failure() != null) {
      line.put("failure", result.failure());
    } else if (result.isWithdrawn()) {
      line.put("withdrawn", true);
    } else {
      List<String> names = requireNonNull(columns.get(result.node()));
      line.set("values", JsonRows.objectOf(names, result.values(), zone));
    }
    return JsonRows.toLine(line);
  }

  private String startOf(Result result) {
    return new Value.Time(result.windowStartMillis()).toText(zone);
  }

  private ArrayNode keyArray(Result result) {
    ArrayNode key = JSON.createArrayNode();
    result.key().forEach(part -> key.add(part instanceof Value.Null ? null : part.toText(zone)));
    return key;
  }
}
