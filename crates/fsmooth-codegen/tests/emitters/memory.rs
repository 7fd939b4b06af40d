//! Masked and indexed accesses, next to unmapped pages, and movement between lanes.

use fsmooth_ir::{Access, BinaryOp, Builder, CompareOp, Constant, Op, Scalar, TILE_COLUMNS, Type};
use itertools::{Itertools, iproduct};

use crate::harness::{Buffer, NUMBERS, Setting, load_at, repeat, store_at};

fn vector_settings(types: &[Scalar]) -> impl Iterator<Item = Setting> + use<> {
    Setting::all(types).into_iter().filter(|setting| setting.lanes.is_some())
}

fn sample(scalar: Scalar, count: usize) -> Buffer {
    Buffer::new(scalar, (0..count as i128).map(|position| Constant::integer(scalar, -3 * position - 1)))
}

#[test]
fn a_masked_copy_stops_at_the_end_of_its_arrays() {
    for scalar in NUMBERS.into_iter().chain([Scalar::Bool]) {
        for (setting, count) in iproduct!(vector_settings(&[scalar]), [1, 2, 3, 7, 15, 16, 17]) {
            let (from, to, iota) =
                (sample(scalar, count), Buffer::zeros(scalar, count), Buffer::of_integers(Scalar::I32, 0..32));
            setting.run(&[from.address, to.address, iota.address], |builder, params| {
                repeat(builder, count, setting.width(), |builder, index| {
                    let positions =
                        builder.emit_typed(Op::Load(Scalar::I32.into()), &[params[2], index], setting.ty(Scalar::I32));
                    let mask = builder.compare_with(CompareOp::Lt, positions, count as i64);
                    let value =
                        builder.emit_typed(Op::Load(scalar.into()), &[params[0], index, mask], setting.ty(scalar));
                    builder.perform(Op::Store(scalar.into()), &[params[1], index, value, mask]);
                });
            });
            assert_eq!(to.numbers(), from.numbers(), "{setting:?}");
        }
    }
}

#[test]
fn gathers_and_scatters_skip_the_lanes_outside_their_mask() {
    const COUNT: usize = 32;
    let elements = NUMBERS.into_iter().chain([Scalar::Bool]);
    for (scalar, index_type, is_masked) in iproduct!(elements, [Scalar::I32, Scalar::I64], [false, true]) {
        let is_wild = |position: usize| is_masked && position.is_multiple_of(3);
        let target = |position: usize| position * 5 % COUNT;
        // Indices count from the middle, so some are negative.
        let index = |position| if is_wild(position) { 1 << 30 } else { target(position).wrapping_sub(COUNT / 2) };
        let access = Access { scalar, displacement: (COUNT / 2) as i32 * scalar.bytes() as i32 };
        for setting in vector_settings(&[scalar, index_type]) {
            let (from, indices) = (sample(scalar, COUNT), Buffer::of_integers(index_type, (0..COUNT).map(index)));
            let [gathered, scattered] = [(); 2].map(|()| Buffer::zeros(scalar, COUNT));
            setting.run(&[from.address, indices.address, gathered.address, scattered.address], |builder, params| {
                repeat(builder, COUNT, setting.width(), |builder, position| {
                    let at =
                        builder.emit_typed(Op::Load(index_type.into()), &[params[1], position], setting.ty(index_type));
                    let mask = Vec::from_iter(is_masked.then(|| builder.compare_with(CompareOp::Lt, at, 1000)));
                    let value = builder.emit_typed(
                        Op::Load(access),
                        &[&[params[0], at], &mask[..]].concat(),
                        setting.ty(scalar),
                    );
                    builder.perform(Op::Store(scalar.into()), &[&[params[2], position, value], &mask[..]].concat());
                    builder.perform(Op::Store(access), &[&[params[3], at, value], &mask[..]].concat());
                });
            });
            let [from, gathered, scattered] = [from, gathered, scattered].map(|buffer| buffer.numbers());
            for position in 0..COUNT {
                let expected = if is_wild(position) { Constant::zero(scalar) } else { from[target(position)] };
                assert_eq!(
                    [gathered[position], scattered[target(position)]],
                    [expected; 2],
                    "{setting:?} {index_type:?}"
                );
            }
        }
    }
}

#[test]
fn a_tile_moves_only_the_rows_and_columns_in_its_masks() {
    for (scalar, width) in iproduct!([Scalar::I32, Scalar::F32, Scalar::F64], 1..=TILE_COLUMNS) {
        for setting in vector_settings(&[Scalar::I64]).filter(|setting| setting.width() >= TILE_COLUMNS) {
            let (lanes, rows) = (setting.width(), setting.width() - width % 2);
            let (from, starts) = (sample(scalar, rows * width), (0..lanes).map(|row| row * width));
            let [starts, iota] = [Buffer::of_integers(Scalar::I64, starts), Buffer::of_integers(Scalar::I32, 0..4)];
            let [columns, copy] = [TILE_COLUMNS * lanes, rows * width].map(|count| Buffer::zeros(scalar, count));
            setting.run(&[&from, &starts, &iota, &columns, &copy].map(|buffer| buffer.address), |builder, params| {
                let starts = load_at(builder, setting.ty(Scalar::I64), params[1], 0);
                let iota = load_at(builder, Type::Vector(Scalar::I32, TILE_COLUMNS as u8), params[2], 0);
                let masks = [(starts, rows * width), (iota, width)];
                let masks = masks.map(|(positions, end)| builder.compare_with(CompareOp::Lt, positions, end as i64));
                let args = |base| [base, starts, masks[0], masks[1]];
                let tile = builder.emit_many(Op::LoadTile(scalar), &args(params[0]), vec![setting.ty(scalar); 4]);
                (0..width).for_each(|column| store_at(builder, params[3], column * lanes, tile[column]));
                builder.perform(Op::StoreTile(scalar), &[&args(params[4])[..], &tile].concat());
            });
            let (from, columns) = (from.numbers(), columns.numbers());
            let transposed = iproduct!(0..rows, 0..width).map(|(row, column)| columns[column * lanes + row]);
            assert_eq!([transposed.collect_vec(), copy.numbers()], [from.clone(), from], "{setting:?}");
        }
    }
}

#[test]
fn lanes_are_swapped_and_the_first_is_extracted() {
    for scalar in NUMBERS {
        for setting in vector_settings(&[scalar]) {
            for distance in [1, 2, 4, 8].into_iter().filter(|&distance| distance < setting.width()) {
                let (from, to) = (sample(scalar, setting.width()), Buffer::zeros(scalar, setting.width() + 1));
                setting.run(&[from.address, to.address], |builder, params| {
                    let vector = load_at(builder, setting.ty(scalar), params[0], 0);
                    let swapped = builder.emit(Op::SwapLanes(distance as u8), &[vector]);
                    let first = builder.emit(Op::FirstLane, &[swapped]);
                    store_at(builder, params[1], 0, first);
                    store_at(builder, params[1], 1, swapped);
                });
                let expected = [0].into_iter().chain(0..setting.width()).map(|lane| from.numbers()[lane ^ distance]);
                assert_eq!(to.numbers(), expected.collect_vec(), "{setting:?}");
            }
        }
    }
}

#[test]
fn any_sees_each_lane_and_nothing_else() {
    for scalar in [Scalar::I32, Scalar::F64] {
        for (setting, is_negated) in iproduct!(vector_settings(&[scalar]), [false, true]) {
            let lanes = setting.width();
            // Row `r` has a zero in lane `r`, and the last row has none.
            let rows =
                Buffer::of_integers(scalar, iproduct!(0..=lanes, 0..lanes).map(|(row, lane)| usize::from(row != lane)));
            let answers = Buffer::zeros(Scalar::Bool, lanes + 1);
            setting.run(&[rows.address, answers.address], |builder, params| {
                for row in 0..=lanes {
                    let vector = load_at(builder, setting.ty(scalar), params[0], row * lanes);
                    let mask = builder.compare_with(if is_negated { CompareOp::Ne } else { CompareOp::Eq }, vector, 0);
                    let mask = if is_negated { builder.not(mask) } else { mask };
                    let any = builder.emit(Op::Any, &[mask]);
                    store_at(builder, params[1], row, any);
                }
            });
            assert_eq!(
                answers.numbers(),
                (0..=lanes).map(|row| Constant::from(row < lanes)).collect_vec(),
                "{setting:?}"
            );
        }
    }
}

#[test]
fn a_load_is_not_moved_past_a_store() {
    for setting in Setting::all(&[Scalar::F64]) {
        let cells = Buffer::of_integers(Scalar::F64, vec![5; 2 * setting.width()]);
        setting.run(&[cells.address], |builder, params| {
            let old = load_at(builder, setting.ty(Scalar::F64), params[0], 0);
            let new = builder.number(setting.ty(Scalar::F64), 9);
            store_at(builder, params[0], 0, new);
            let sum = builder.binary(BinaryOp::Add, new, old);
            store_at(builder, params[0], setting.width(), sum);
        });
        assert_eq!(cells.floats(), [vec![9.0; setting.width()], vec![14.0; setting.width()]].concat(), "{setting:?}");
    }
}

#[test]
fn an_element_is_increased_where_it_is() {
    for (setting, scalar) in iproduct!(Setting::scalar(), [Scalar::U8, Scalar::I32, Scalar::I64]) {
        let cells = Buffer::of_integers(scalar, [1, 20, 250]);
        setting.run(&[cells.address], |builder, params| {
            repeat(builder, 3, 1, |builder, index| {
                for term in [builder.number(scalar, 10), builder.convert(scalar, index)] {
                    let old = builder.load(scalar, params[0], index);
                    let new = builder.binary(BinaryOp::Add, old, term);
                    builder.store(params[0], index, new);
                }
            });
        });
        assert_eq!(cells.numbers(), Buffer::of_integers(scalar, [11, 31, 262]).numbers(), "{setting:?}");
    }
}

#[test]
fn offsets_too_large_for_a_displacement_still_add_up() {
    const FAR: i64 = 1 << 40;
    for setting in Setting::scalar() {
        let cells = Buffer::of_integers(Scalar::I64, [2, 0, 7, 0]);
        setting.run(&[cells.address], |builder, params| {
            let (two, back) = (load_at(builder, Scalar::I64, params[0], 0), builder.intern(-FAR));
            let base = builder.emit(Op::Offset(Scalar::I64), &[params[0], back]);
            let index = builder.binary_with(BinaryOp::Add, two, FAR);
            let seven = builder.load(Scalar::I64, base, index);
            let row = builder.emit(Op::Offset(Scalar::I64), &[params[0], two]);
            store_at(builder, row, 1, seven);
        });
        assert_eq!(cells.floats(), [2.0, 0.0, 7.0, 7.0], "{setting:?}");
    }
}

#[test]
fn a_stack_slot_is_used_again_only_if_its_address_cannot_leave_its_block() {
    for setting in Setting::scalar() {
        let addresses = Buffer::zeros(Scalar::Ptr, 4);
        setting.run(&[addresses.address], |builder, params| {
            let slot = |builder: &mut Builder, position| {
                let slot = builder.emit(Op::StackSlot(8), &[]);
                store_at(builder, params[0], position, slot);
                slot
            };
            let always = builder.compare_with(CompareOp::Ne, params[0], 0);
            builder.if_else(always, |builder| [slot(builder, 0)][..].into(), |_| params.into());
            (1..3).for_each(|position| repeat(builder, 1, 1, |builder, _| _ = slot(builder, position)));
            slot(builder, 3);
        });
        let addresses = addresses.numbers();
        assert!(addresses[0] != addresses[1] && addresses[1..].iter().all_equal(), "{setting:?}");
    }
}

#[test]
fn stack_slots_are_aligned_and_may_span_pages() {
    const COUNT: usize = 4000;
    for setting in Setting::all(&[Scalar::F64]) {
        let (from, to, address) =
            (sample(Scalar::F64, COUNT), Buffer::zeros(Scalar::F64, COUNT), Buffer::zeros(Scalar::Ptr, 1));
        setting.run(&[from.address, to.address, address.address], |builder, params| {
            let [_, slot] = [3, 8 * COUNT as u32].map(|bytes| builder.emit(Op::StackSlot(bytes), &[]));
            store_at(builder, params[2], 0, slot);
            for [source, destination] in [[params[0], slot], [slot, params[1]]] {
                repeat(builder, COUNT, setting.width(), |builder, index| {
                    let value =
                        builder.emit_typed(Op::Load(Scalar::F64.into()), &[source, index], setting.ty(Scalar::F64));
                    builder.store(destination, index, value);
                });
            }
        });
        assert_eq!(to.numbers(), from.numbers(), "{setting:?}");
        assert_eq!(address.numbers()[0].bits() % (8 * setting.width() as u64).max(16), 0, "{setting:?}");
    }
}
