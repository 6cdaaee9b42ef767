package io.secstream.cli.internal.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.secstream.protocol.internal.value.Value;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;

/** Writes rows as JSON, with exact numbers. */
public final class JsonRows {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          // A device's text must not steer the terminal.
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .build();

  private JsonRows() {}

  /** Each value under its column's name. */
  public static ObjectNode objectOf(List<String> columns, List<Value> values, ZoneId zone) {
    ObjectNode row = JSON.createObjectNode();
    for (int i = 0; i < columns.size(); i++) {
      row.set(columns.get(i), nodeOf(values.get(i), zone));
    }
    return row;
  }

  public static String toLine(JsonNode node) {
    try {
      return JSON.writeValueAsString(node);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode nodeOf(Value value, ZoneId zone) {
    if (value instanceof Value.Decimal number) {
      return DecimalNode.valueOf(number.value());
    } else if (value instanceof Value.Bool flag) {
      return JSON.getNodeFactory().booleanNode(flag.value());
    }
    return value instanceof Value.Null
        ? JSON.nullNode()
        : JSON.getNodeFactory().textNode(value.toText(zone));
  }
}
