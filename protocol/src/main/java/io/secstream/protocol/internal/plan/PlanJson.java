package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.secstream.protocol.internal.format.Format;
import java.io.UncheckedIOException;

/** A plan as versioned JSON, the form in which it reaches workers. */
public final class PlanJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .build();

  private record Versioned(int version, Plan plan) {}

  private PlanJson() {}

  public static String write(Plan plan) {
    try {
      return MAPPER.writeValueAsString(new Versioned(Format.PLAN.version(), plan));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Plan read(String json) {
    try {
      Format.PLAN.require(MAPPER.readTree(json).path("version").asInt());
      return MAPPER.readValue(json, Versioned.class).plan();
    } catch (JsonProcessingException e) {
      throw Format.PLAN.malformed(e.getOriginalMessage());
    }
  }
}
