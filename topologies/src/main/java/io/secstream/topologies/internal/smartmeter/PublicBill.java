package io.secstream.topologies.internal.smartmeter;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Each meter's monthly bill at the public tariff, which the cloud computes whole. */
@EncOperations(field = "kw", value = ADD)
@EncOperations(field = "price", value = EQUALS)
final class PublicBill extends SecVertex {
  @Override
  public List<String> outputFields() {
    return List.of("month", "meter", "bill");
  }

  /** Adding is cheaper than scaling, so the prices are applied once a month. */
  @Override
  public void execute(SecTuple reading, Context context) {
    State use = context.state("use", Months.start(context.time(), 0), reading.field("price"));
    use.set(SecOper.add(use.get(), reading.field("kw")));
    context.setTimer(Months.start(context.time(), 1));
  }

  @Override
  public void onTimer(Context context) {
    Instant month = Months.start(context.time(), -1);
    List<SecField> costs = new ArrayList<>();
    for (BigDecimal price : Tariff.PUBLIC.prices()) {
      State use = context.state("use", month, price);
      costs.add(SecOper.multiply(use.get(), price));
      use.clear();
    }
    SecField cost = costs.stream().reduce(SecOper::add).orElseThrow();
    context.emit(month, context.key("meter"), SecOper.divide(cost, Tariff.READINGS_PER_HOUR));
  }
}
