#include "core/tuning/time_model.h"

#include <math.h>

#define NOISE 0.02 /* as a share of the scores' variance */
enum { WEIGHTS_AT_ONCE = 3 };

struct time_model {
    const struct axes *axes;
    double **gaps; /* for each axis: the distance of two values, by how far apart they are listed */
    double *weights; /* for each axis */
    double usual_weight;
    size_t next_weight;

    size_t count;
    const coordinate *points[MODEL_MOST_TRIALS];
    double scores[MODEL_MOST_TRIALS];                    /* lower is faster */
    double factor[MODEL_MOST_TRIALS][MODEL_MOST_TRIALS]; /* Cholesky's, of the similarities */
    double solved[MODEL_MOST_TRIALS];                    /* the scores, divided by that */
    double mean, scale, best;
};

/* Neighbours in a list of sizes are alike. Among words, the order means nothing. */
static bool is_ordered(const struct axis *axis)
{
    size_t sizes = 0;
    for (size_t v = 0; v < axis->values.count; v++) {
        const char *text = axis->values.items[v];
        sizes += char_is_digit(text[*text == '-']);
    }
    return 2 * sizes > axis->values.count;
}

struct time_model *time_model_create(struct pool *pool, const struct axes *axes)
{
    struct time_model *model = pool_alloc(pool, 1, sizeof *model);
    size_t varied = 0;
    for (size_t a = 0; a < axes->count; a++)
        varied += axes->items[a].values.count > 1;
    model->axes = axes;
    model->usual_weight = 2.0 / (double)MAX(varied, 1);
    model->gaps = pool_alloc(pool, axes->count, sizeof(double *));
    model->weights = pool_alloc(pool, axes->count, sizeof *model->weights);
    for (size_t a = 0; a < axes->count; a++) {
        size_t count = axes->items[a].values.count;
        bool has_order = is_ordered(&axes->items[a]);
        model->weights[a] = model->usual_weight;
        model->gaps[a] = pool_alloc(pool, count, sizeof(double));
        for (size_t apart = 1; apart < count; apart++)
            model->gaps[a][apart] = has_order ? (double)apart / (double)(count - 1) : 1;
    }
    return model;
}

static double similarity(const struct time_model *model, const coordinate *one,
                         const coordinate *other)
{
    double distance = 0;
    for (size_t a = 0; a < model->axes->count; a++)
        distance +=
            model->weights[a] * model->gaps[a][MAX(one[a], other[a]) - MIN(one[a], other[a])];
    return exp(-distance);
}

/* Divides the first `count` of `values` by the factor, and returns the sum of their squares. */
static double solve(const struct time_model *model, double *values, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double rest = values[i];
        for (size_t k = 0; k < i; k++)
            rest -= model->factor[i][k] * values[k];
        values[i] = rest / model->factor[i][i];
        squares += values[i] * values[i];
    }
    return squares;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Returns how badly the weights explain the scores: the negative logarithm of their likelihood. */
static double factorise(struct time_model *model)
{
    size_t count = model->count;
    double ones[MODEL_MOST_TRIALS];
    double cost = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < i; k++)
            model->factor[i][k] = similarity(model, model->points[i], model->points[k]);
        model->factor[i][i] = sqrt(fmax(1 + NOISE - solve(model, model->factor[i], i), NOISE));
        cost += log(model->factor[i][i]);
        model->solved[i] = model->scores[i];
        ones[i] = 1;
    }
    /* The plain mean would be too hopeful, since most trials lie near the fastest. */
    double weight = solve(model, ones, count);
    solve(model, model->solved, count);
    model->mean = dot(ones, model->solved, count) / weight;
    for (size_t i = 0; i < count; i++)
        model->solved[i] -= model->mean * ones[i];
    model->scale = sqrt(dot(model->solved, model->solved, count) / (double)count + 1e-12);
    for (size_t a = 0; a < model->axes->count; a++) /* few trials cannot justify odd weights */
        cost += pow(log(model->weights[a] / model->usual_weight), 2) / 3;
    return cost + (double)count * log(model->scale);
}

static void refine_weights(struct time_model *model)
{
    double cost = factorise(model);
    for (size_t i = 0; i < MIN(WEIGHTS_AT_ONCE, model->axes->count); i++) {
        double *weight = &model->weights[model->next_weight++ % model->axes->count];
        double before = *weight;
        for (int grows = 0; grows < 2; grows++) {
            *weight = grows ? before * 1.6 : before / 1.6;
            double tried = factorise(model);
            if (tried < cost) {
                cost = tried;
                break;
            }
            *weight = before;
        }
    }
    factorise(model);
}

/* A score is the speed as a share of the best, negated. So one very slow variant, or one that
 * failed, does not hide the differences between the fast ones. */
void time_model_fit(struct time_model *model, const struct trial *trials, size_t count)
{
    model->count = count;
    double slowest = 0;
    for (size_t i = 0; i < count; i++) {
        model->points[i] = trials[i].point;
        if (isfinite(trials[i].time))
            slowest = -(trials[0].time + 1) / (trials[i].time + 1);
        model->scores[i] = isfinite(trials[i].time) ? slowest : 0.9 * slowest;
    }
    model->best = model->scores[0];
    refine_weights(model);
}

double time_model_promise(const struct time_model *model, const coordinate *point)
{
    double shared[MODEL_MOST_TRIALS];
    for (size_t i = 0; i < model->count; i++)
        shared[i] = similarity(model, point, model->points[i]);
    double doubt = model->scale * sqrt(fmax(1 - solve(model, shared, model->count), 1e-9));
    double gain = model->best - model->mean - dot(shared, model->solved, model->count);
    double z = gain / doubt;
    return gain * erfc(-z / M_SQRT2) / 2 + doubt * exp(-z * z / 2) / sqrt(2 * M_PI);
}
