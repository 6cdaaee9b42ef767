package io.secstream.topologies.internal.smartmeter;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.COMPARE;
import static io.secstream.api.Operation.MULTIPLY;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.Grouping;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import io.secstream.schema.Field;
import java.time.Duration;
import java.util.List;

/**
 * Prices the rows of {@link UseByHour} at a secret tariff. It runs in the trusted tier, on 24 sums
 * a month for each meter; multiplying in the cloud would take a decryption for each product.
 */
@EncOperations(
    field = {"kw_minutes", "night", "day", "evening"},
    value = {MULTIPLY, ADD})
@EncOperations(
    field = {"hour", "day_from", "evening_from"},
    value = COMPARE)
final class SecretBill extends SecVertex {
  static Grouping withTariff(Grouping input, Tariff tariff) {
    return input
        .withConstant(Field.decimal("night", 4), tariff.night())
        .withConstant(Field.integer("day_from"), tariff.dayFrom())
        .withConstant(Field.decimal("day", 4), tariff.day())
        .withConstant(Field.integer("evening_from"), tariff.eveningFrom())
        .withConstant(Field.decimal("evening", 4), tariff.evening());
  }

  @Override
  public List<String> outputFields() {
    return List.of("month", "meter", "bill");
  }

  @Override
  public Duration timeStep() {
    return Duration.ofHours(1);
  }

  @Override
  public void execute(SecTuple use, Context context) {
    SecField price = context.constant(bandOf(use.field("hour"), context));
    State cost = context.state("cost");
    cost.set(SecOper.add(cost.get(), SecOper.multiply(use.field("kw_minutes"), price)));
    // A month's rows all have one time, so they are in once that step has ended.
    context.setTimer(context.time().plus(timeStep()));
  }

  @Override
  public void onTimer(Context context) {
    State cost = context.state("cost");
    SecField bill = SecOper.divide(cost.get(), Tariff.READINGS_PER_HOUR);
    context.emit(context.key("month"), context.key("meter"), bill);
    cost.clear();
  }

  private static String bandOf(SecField hour, Context context) {
    if (SecOper.compare(hour, context.constant("day_from")) < 0) {
      return "night";
    }
    return SecOper.compare(hour, context.constant("evening_from")) < 0 ? "day" : "evening";
  }
}
