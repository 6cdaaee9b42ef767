package io.secstream.yahoo.internal.storm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.secstream.yahoo.internal.workload.AdEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.kafka.spout.RecordTranslator;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/**
 * Parses an event's JSON, and keeps the ad and the time of a view. Doing so in the spout spares the
 * other two thirds of the events a tuple.
 */
final class ViewTranslator implements RecordTranslator<byte[], byte[]> {
  private static final long serialVersionUID = 1;
  private static final JsonFactory JSON = new JsonFactory();

  @Override
  public @Nullable List<Object> apply(ConsumerRecord<byte[], byte[]> record) {
    String ad = null;
    String time = null;
    try (JsonParser parser = JSON.createParser(record.value())) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        switch (field) {
          case "ad_id" -> ad = parser.getText();
          case "event_time" -> time = parser.getText();
          case "event_type" -> {
            if (!parser.getText().equals(AdEvent.VIEW)) {
              return null;
            }
          }
          default -> {}
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Values(requireNonNull(ad), Long.parseLong(requireNonNull(time)));
  }

  @Override
  public Fields getFieldsFor(String stream) {
    return new Fields("ad_id", "event_time");
  }
}
