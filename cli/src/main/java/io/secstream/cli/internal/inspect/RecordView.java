package io.secstream.cli.internal.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.TableChunk;
import io.secstream.runtime.internal.kafka.TopicReader;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows all that can be read of a record without a key, under the field names of its format. */
public final class RecordView {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final int BYTES_SHOWN = 16;

  /** The fields of bytes that hold another message. */
  private static final Map<String, Message> NESTED =
      Map.of(
          "secstream.SetAside.record", Envelope.getDefaultInstance(),
          "secstream.Mark.moved", StateMove.getDefaultInstance(),
          "secstream.Part.public_keys", KeyBundle.getDefaultInstance());

  private final @Nullable Message format;
  private final boolean whole;

  /**
   * Views the records of one topic.
   *
   * @param topic its name after the app's prefix
   * @param whole whether long byte strings are shown in full
   */
  public RecordView(String topic, boolean whole) {
    this.format = formatOf(topic);
    this.whole = whole;
  }

  public ObjectNode of(int partition, TopicReader.Entry entry) {
    ObjectNode record =
        JSON.objectNode()
            .put("partition", partition)
            .put("offset", entry.offset())
            .put("time", Instant.ofEpochMilli(entry.timeMillis()).toString());
    ByteString key = entry.key();
    ByteString value = entry.value();
    if (key != null) {
      record.put("key", hexOf(key));
    }
    record.put("bytes", value == null ? 0 : value.size());
    record.set("value", value == null ? JSON.nullNode() : decode(format, value));
    return record;
  }

  /** Null for one whose records are sealed, or have no format of ours. */
  private static @Nullable Message formatOf(String topic) {
    if (topic.startsWith("stream.")) {
      return Envelope.getDefaultInstance();
    } else if (topic.equals("partials") || topic.startsWith("reencrypt.")) {
      return StageRecord.getDefaultInstance();
    } else if (topic.startsWith("state.cloud-")) {
      return StateEntry.getDefaultInstance();
    }
    return switch (topic) {
      case "side" -> SetAside.getDefaultInstance();
      case "history" -> HistoryBatch.getDefaultInstance();
      case "keys" -> KeyBundle.getDefaultInstance();
      case "tables" -> TableChunk.getDefaultInstance();
      default -> null;
    };
  }

  private JsonNode decode(@Nullable Message type, ByteString bytes) {
    if (type == null) {
      return JSON.textNode(hexOf(bytes));
    }
    try {
      Message message = type.getParserForType().parseFrom(bytes);
      return message.getAllFields().isEmpty() ? JSON.textNode(hexOf(bytes)) : fieldsOf(message);
    } catch (InvalidProtocolBufferException e) {
      return JSON.textNode(hexOf(bytes));
    }
  }

  private ObjectNode fieldsOf(Message message) {
    ObjectNode fields = JSON.objectNode();
    message
        .getAllFields()
        .forEach(
            (field, value) -> {
              if (value instanceof List<?> items) {
                ArrayNode array = fields.putArray(field.getName());
                items.forEach(item -> array.add(nodeOf(field, item)));
              } else {
                fields.set(field.getName(), nodeOf(field, value));
              }
            });
    if (!message.getUnknownFields().asMap().isEmpty()) {
      fields.put("unknown_fields", hexOf(message.getUnknownFields().toByteString()));
    }
    return fields;
  }

  private JsonNode nodeOf(FieldDescriptor field, Object value) {
    if (value instanceof Message inner) {
      return fieldsOf(inner);
    } else if (value instanceof ByteString bytes) {
      return decode(NESTED.get(field.getFullName()), bytes);
    } else if (value instanceof Long id && field.getType() == FieldDescriptor.Type.FIXED64) {
      // As 'keys status' shows a key set.
      return JSON.textNode(HexFormat.of().toHexDigits(id));
    } else if (value instanceof Long || value instanceof Integer) {
      return JSON.numberNode(((Number) value).longValue());
    } else if (value instanceof Boolean flag) {
      return JSON.booleanNode(flag);
    }
    return JSON.textNode(
        value instanceof EnumValueDescriptor choice ? choice.getName() : value.toString());
  }

  private String hexOf(ByteString bytes) {
    return whole || bytes.size() <= BYTES_SHOWN
        ? HexFormat.of().formatHex(bytes.toByteArray())
        : HexFormat.of().formatHex(bytes.substring(0, BYTES_SHOWN).toByteArray())
            + "... ("
            + bytes.size()
            + " bytes)";
  }
}
